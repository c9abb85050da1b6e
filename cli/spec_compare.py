"""`ascert spec compare`: two editions or languages of a page, or two folders of pages."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ascert.cli import common, output
from ascert.spec.language import UserError

if TYPE_CHECKING:
    from ascert.spec.pages.facts import Page
    from ascert.spec.pages.products import Products


@common.command("compare")
@click.argument("left", type=common.PATH, metavar="PAGE1")
@click.argument("right", type=common.PATH, metavar="PAGE2")
@click.option("--unread", "list_unread", is_flag=True)
@common.spec_option
def command(left: Path, right: Path, list_unread: bool, amendments: Path | None) -> int:
    from ascert.spec.loader import load_spec
    from ascert.spec.pages.pairing import require_comparable
    from ascert.spec.pages.products import Products
    from ascert.spec.pages.reader import read_page

    products = Products(load_spec(amendments).products.values())
    if left.is_dir() and right.is_dir():
        return _compare_folders(left, right, products, list_unread)
    for folder, other in ((left, right), (right, left)):
        if folder.is_dir() and other.exists():
            raise UserError("pages.file-and-folder", path=folder)
    ours, theirs = (left, read_page(left, products)), (right, read_page(right, products))
    require_comparable(ours, theirs)
    code = _compare_pair(ours, theirs, list_unread)
    if code != 1:
        output.tell("pages.same-but-new" if code else "pages.same", left=left, right=right)
    _tell_unread([(ours[1], theirs[1])], list_unread)
    return code


def _compare_folders(left: Path, right: Path, products: "Products", list_unread: bool) -> int:
    from ascert.spec.pages.pairing import pair_pages
    from ascert.spec.pages.reader import read_folder

    ours, our_problems = read_folder(left, products)
    theirs, their_problems = read_folder(right, products)
    for problem in our_problems + their_problems:
        output.complain(problem)
    pairs, left_only, right_only = pair_pages(ours, theirs)
    if not pairs:
        raise UserError("pages.no-pairs", left=left, right=right)
    codes = [
        _compare_pair((left / a, ours[a]), (right / b, theirs[b]), list_unread) for a, b in pairs
    ]
    differing, with_new = codes.count(1), codes.count(3)
    # An index or an introduction states no fact, so none is lost with it.
    unpaired = [left / path for path in left_only if ours[path].facts]
    unpaired += [right / path for path in right_only if theirs[path].facts]
    for path in unpaired:
        output.tell("pages.unpaired", path=path)
    _tell_unread([(ours[a], theirs[b]) for a, b in pairs], list_unread)
    output.tell("pages.folders", pairs=len(pairs), differing=differing, unpaired=len(unpaired))
    if with_new:
        output.tell("pages.folders-new", count=with_new)
    if our_problems or their_problems:
        return 2
    return 1 if differing or unpaired else 3 if with_new else 0


def _compare_pair(left: tuple[Path, "Page"], right: tuple[Path, "Page"], list_unread: bool) -> int:
    from ascert.spec.pages.clauses import new_clauses
    from ascert.spec.pages.differences import differences
    from ascert.spec.pages.wording import comparison_text, passages_text

    found = differences(left[1].facts, right[1].facts)
    if found:
        output.show(partial(comparison_text, left[0], right[0], found))
    has_new = False
    for (path, page), (_, other) in ((left, right), (right, left)):
        known = (clause.digest for clause in other.clauses)
        if page.lang == other.lang and (new := new_clauses(page.clauses, known)):
            output.show(partial(passages_text, "pages.only-in", path, new))
            has_new = True
        if list_unread and page.unread:
            output.show(partial(passages_text, "pages.unread", path, page.unread))
    return 1 if found else 3 if has_new else 0


def _tell_unread(pairs: list[tuple["Page", "Page"]], listed: bool) -> None:
    """Says how many constraints were not compared. In the same language, all are, as clauses."""
    count = sum(len(a.unread) + len(b.unread) for a, b in pairs if a.lang != b.lang)
    if count and not listed:
        output.tell("pages.not-compared", count=count)
