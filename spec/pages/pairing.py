"""Which page of one folder is the same page as which of another."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import NamedTuple

from ascert.spec.language import UserError
from ascert.spec.pages.facts import Kind, Page
from ascert.spec.pages.reader import title_name

Pages = dict[Path, Page]
"""By path inside the folder."""


class Pairing(NamedTuple):
    pairs: list[tuple[Path, Path]]
    left_only: list[Path]
    right_only: list[Path]


def _signature(page: Page) -> Hashable:
    return frozenset((f.subject, f.value) for f in page.facts if f.kind is Kind.ORDER) or None


# Folder and file names are translated and pages move, so weaker likenesses follow the path.
_LIKENESSES: tuple[Callable[[Path, Page], Hashable], ...] = (
    lambda path, page: path,
    lambda path, page: (path.name.partition(".")[0], page.api),
    lambda path, page: page.title,
    lambda path, page: _signature(page),
    lambda path, page: page.api,
)


def require_comparable(left: tuple[Path, Page], right: tuple[Path, Page]) -> None:
    """Two pages with no facts would agree, and two of different APIs differ, to no purpose."""
    names = []
    for path, page in (left, right):
        if not page.facts:
            raise UserError("pages.no-facts", path=path)
        names.append({page.api, title_name(page.title)} - {""})
    if all(names) and not names[0] & names[1]:
        raise UserError("pages.different-apis", left=left[1].api, right=right[1].api)


def pair_pages(left: Pages, right: Pages) -> Pairing:
    """A likeness pairs two pages only if no other unpaired page has it."""
    unpaired, pairs = (dict(left), dict(right)), []
    for likeness in _LIKENESSES:
        alike: dict[Hashable, tuple[list[Path], list[Path]]] = defaultdict(lambda: ([], []))
        for side, pages in enumerate(unpaired):
            for path, page in pages.items():
                alike[likeness(path, page)][side].append(path)
        for key, (ours, theirs) in alike.items():
            if key and len(ours) == len(theirs) == 1:
                pairs.append((ours[0], theirs[0]))
                del unpaired[0][ours[0]], unpaired[1][theirs[0]]
    return Pairing(sorted(pairs), sorted(unpaired[0]), sorted(unpaired[1]))
