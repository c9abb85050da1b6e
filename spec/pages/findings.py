"""Where the parts of the reader put what they find on one page."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate

from ascert.spec.pages.declarations import Declared
from ascert.spec.pages.facts import Fact, Kind, Unread, Value
from ascert.spec.pages.markup import Passage
from ascert.spec.pages.products import Products


@dataclass
class Findings:
    products: Products
    names: set[str] = field(default_factory=set)
    """The parameters that have a row on the page."""
    captioned: tuple[str, ...] = ()
    """The products that the caption of the current table names."""
    facts: list[Fact] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)

    def add(
        self,
        kind: Kind,
        subject: str,
        value: Value,
        where: Passage,
        when: tuple[str, ...] = (),
        products: tuple[str, ...] = (),
    ) -> None:
        scope = () if kind is Kind.SUPPORT else products or self._scope(where)
        self.facts.append(Fact(kind, subject, value, when, scope, where.line, where.text))

    def declare(self, found: Iterable[Declared], lines: list[Passage]) -> None:
        """Add facts whose offsets are into `source_of(lines)`."""
        ends = list(accumulate(len(passage.text) + 1 for passage in lines))
        for kind, subject, value, offset, owner in found:
            where = lines[bisect_right(ends, offset)]
            scope = self._scope(where)
            self.facts.append(Fact(kind, subject, value, (), scope, where.line, where.text, owner))

    def leave(self, where: Passage) -> None:
        self.unread.append(Unread(where.line, where.text))

    def _scope(self, where: Passage) -> tuple[str, ...]:
        return self.captioned or self.products.tagged(where.tags)


def source_of(lines: list[Passage]) -> str:
    return "\n".join(passage.text for passage in lines)
