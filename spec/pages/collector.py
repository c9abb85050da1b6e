"""Where the parts of the reader put what they find on one page."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ascert.spec.pages.declarations import Declared
from ascert.spec.pages.facts import Fact, Kind, Value
from ascert.spec.pages.markup import Passage, passage_finder
from ascert.spec.pages.products import Products


@dataclass
class Collector:
    products: Products
    names: set[str] = field(default_factory=set)  # the parameters that have a row on the page
    table_kinds: dict[str, str] = field(default_factory=dict)  # by the number in the caption
    captioned: tuple[str, ...] = ()  # the products that the caption of the current table names
    facts: list[Fact] = field(default_factory=list)
    unread: list[Passage] = field(default_factory=list)

    def add(
        self,
        kind: Kind,
        subject: str,
        value: Value,
        where: Passage,
        when: tuple[str, ...] = (),
        products: tuple[str, ...] = (),
        owner: str = "",
        in_doubt: bool = False,
    ) -> None:
        products = products or self.captioned or self.products.tagged(where.tags)
        scope = () if kind is Kind.SUPPORT else products
        fact = Fact(kind, subject, value, when, scope, where.line, where.text, owner, "", in_doubt)
        self.facts.append(fact)

    def add_declared(self, found: Iterable[Declared], lines: list[Passage]) -> None:
        """Add facts whose offsets are into `source_of(lines)`."""
        passage_at = passage_finder(lines)
        for kind, subject, value, offset, owner in found:
            self.add(kind, subject, value, passage_at(offset), owner=owner)

    def add_unread(self, where: Passage) -> None:
        self.unread.append(Passage(where.text, where.line))


def source_of(lines: list[Passage]) -> str:
    return "\n".join(passage.text for passage in lines)
