"""Pairs each page of one folder with its counterpart in another."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from pathlib import Path

from ascert.spec.language import UserError
from ascert.spec.pages.facts import Kind, Page
from ascert.spec.pages.reader import title_name

Pages = dict[Path, Page]  # by path inside the folder

# Folder and file names are translated and pages move, so weaker keys are tried after the path.
_PAIRING_KEYS: tuple[Callable[[Path, Page], Hashable], ...] = (
    lambda path, page: path,
    lambda path, page: (path.name.partition(".")[0], page.api),
    lambda path, page: page.title,
    lambda path, page: frozenset((f.subject, f.value) for f in page.of_kind(Kind.ORDER)),
    lambda path, page: page.api,
)


def require_comparable(left: tuple[Path, Page], right: tuple[Path, Page]) -> None:
    """Refuses a page with no facts, which would agree with any, and pages of different APIs."""
    names = []
    for path, page in (left, right):
        if not page.facts:
            raise UserError("pages.no-facts", path=path)
        names.append({page.api, title_name(page.title)} - {""})
    if all(names) and not names[0] & names[1]:
        raise UserError("pages.different-apis", left=left[1].api, right=right[1].api)


def pair_pages(left: Pages, right: Pages) -> tuple[list[tuple[Path, Path]], list[Path], list[Path]]:
    """The pairs, and what is left over on each side. A key must match one page of each side."""
    unpaired, pairs = (dict(left), dict(right)), []
    for key_of in _PAIRING_KEYS:
        alike: dict[Hashable, tuple[list[Path], list[Path]]] = defaultdict(lambda: ([], []))
        for side, pages in enumerate(unpaired):
            for path, page in pages.items():
                alike[key_of(path, page)][side].append(path)
        for key, (ours, theirs) in alike.items():
            if key and len(ours) == len(theirs) == 1:
                pairs.append((ours[0], theirs[0]))
                del unpaired[0][ours[0]], unpaired[1][theirs[0]]
    return sorted(pairs), sorted(unpaired[0]), sorted(unpaired[1])
