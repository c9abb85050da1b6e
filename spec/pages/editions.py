"""Which recorded edition a page is.

`python -m ascert.spec.pages.editions EDITION PAGE` prints a page's entry for `editions.yaml`.
"""

import sys
from collections import Counter
from functools import cache
from pathlib import Path
from textwrap import fill
from typing import NamedTuple

import msgspec

from ascert.spec.files import read_document
from ascert.spec.language import Language
from ascert.spec.loader import load_spec
from ascert.spec.pages.clauses import new_clauses
from ascert.spec.pages.facts import Page
from ascert.spec.pages.markup import Passage
from ascert.spec.pages.products import Products
from ascert.spec.pages.reader import read_page


class RecordedPage(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    call: str
    edition: str
    lang: Language
    digests: str  # of its clauses, with spaces between


class Likeness(NamedTuple):
    """How a page differs from the recorded page that is most like it."""

    edition: str  # empty if even the nearest has more differing clauses than shared ones
    new: list[Passage]
    gained: int  # counts the clauses that were read into facts too
    lost: int


@cache
def recorded_pages() -> list[RecordedPage]:
    document = read_document(Path(__file__).with_name("editions.yaml"))
    return msgspec.convert(document, list[RecordedPage])


def nearest_edition(page: Page, call: str) -> Likeness:
    """Compares the page with just one edition, so that a sentence from another is still new."""
    ours = Counter(clause.digest for clause in page.clauses)
    records = {r: Counter(r.digests.split()) for r in recorded_pages() if r.call == call}
    record = min(records, key=lambda r: (ours - records[r]).total() + (records[r] - ours).total())
    theirs = records[record]
    gained, lost = (ours - theirs).total(), (theirs - ours).total()
    is_near = gained + lost < (ours & theirs).total()
    new = new_clauses(page.clauses, theirs.elements())
    return Likeness(record.edition if is_near else "", new, gained, lost)


def entry(page: Page, edition: str) -> str:
    digests = " ".join(clause.digest for clause in page.clauses)
    head = f'- call: {page.api}\n  edition: "{edition}"\n  lang: {page.lang}\n  digests: >-\n'
    return head + fill(digests, 100, initial_indent="    ", subsequent_indent="    ")


if __name__ == "__main__":
    _, name, path = sys.argv
    print(entry(read_page(Path(path), Products(load_spec().products.values())), name))
