"""All that a page says outside its examples, as digests that do not depend on how it was saved.

A clause ends at a full stop, a semicolon or the end of a cell, and never at a line break: saved
text runs a cell's lines together, and editors wrap paragraphs.
"""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ascert.spec.pages.doubts import is_filler
from ascert.spec.pages.facts import Clause, Fact, Kind
from ascert.spec.pages.limits import limits
from ascert.spec.pages.markup import Passage, passage_finder
from ascert.spec.pages.products import Products, split_mark, support_mark, without_names
from ascert.spec.pages.sections import LIST_MARK, Code, Section, Topic
from ascert.spec.pages.sentences import MAX_SENTENCE
from ascert.spec.pages.tables import Table, cell_text

_CLAUSE = re.compile(r"[^ •。;.](?:[^。;.]|\.(?=[A-Za-z0-9]))*+[。;.]*+[)\"”]*+")
# Spaces, bullets, quotes and most punctuation vary between the forms of one page.
_SIGNIFICANT = re.compile(r"[^\W_]|[-*,.](?=\d)|[\[\]()<>=!+/^%&|~±×÷√✓✗✅❌≤≥≠∈→←∞]")
_SITE_LABEL = re.compile(r"C\+\+|产品|是否支持|Product|Supported")
_LIMIT = "§"


def clauses(parts: list[Section], facts: Sequence[Fact], products: Products) -> list[Clause]:
    reader = _ClauseReader(facts, products)
    found = (reader.of_section(part) for part in parts if part.topic is not Topic.EXAMPLES)
    return [clause for section in found for clause in section]


def new_clauses(found: Iterable[Clause], known: Iterable[str]) -> list[Passage]:
    """The clauses that were not read as facts and are not `known`.

    Each known digest excuses one occurrence, so a repeated sentence is new.
    """
    left, new = Counter(known), []
    for clause in found:
        left[clause.digest] -= 1
        if left[clause.digest] < 0 and not clause.is_read:
            new.append(clause.where)
    return sorted(new, key=lambda passage: passage.line)


def _essence(text: str) -> str:
    return "".join(_SIGNIFICANT.findall(text.replace(" ", "")))


def _clause(place: str, essence: str, where: Passage, is_read: bool = False) -> Clause:
    """The digest includes the place, since a known sentence in another row says something new."""
    digest = hashlib.sha256(f"{place}\n{essence}".encode()).hexdigest()
    return Clause(digest[:12], where, is_read)


class _ClauseReader:
    def __init__(self, facts: Sequence[Fact], products: Products) -> None:
        self.products = products
        self.limits_at: dict[int, list[Fact]] = defaultdict(list)
        for fact in facts:
            if fact.kind in (Kind.RANGE, Kind.MULTIPLE):
                self.limits_at[fact.line].append(fact)

    def of_section(self, section: Section) -> Iterator[Clause]:
        place, has_marks = section.topic.name, section.topic is Topic.SUPPORT
        if section.heading:
            yield from self._of_run([section.heading], place)
        run: list[Passage] = []
        for block in section.blocks:
            if isinstance(block, Table):
                yield from self._of_run([*run, *block.outside], place)
                yield from self._of_table(block, place, has_marks)
                run = []
            elif isinstance(block, Code):
                run += block.lines
            elif has_marks and (mark := self._support(split_mark(block.text), block)):
                yield mark
            else:
                run.append(block)
        yield from self._of_run(run, place)

    def _of_table(self, table: Table, place: str, has_marks: bool) -> Iterator[Clause]:
        products = self.products.named_in(table.caption)
        for row in filter(any, table.rows):
            texts = [cell_text(cell) for cell in row]
            if has_marks and row[0] and (mark := self._support(texts, row[0][0])):
                yield mark
                continue
            key = _essence(texts[0])
            for column, cell in enumerate(row):
                yield from self._of_run(cell, f"{place} {products} {column} {key * bool(column)}")

    def _support(self, texts: Sequence[str], where: Passage) -> Clause | None:
        """A product and its mark, with no remark beside either."""
        name, mark, *rest = (*texts, "")
        supported = support_mark(mark)
        if supported is None or any(rest) or re.search(r"\w", without_names(name)):
            return None
        return _clause(self.products.identify(name.strip()), str(supported), where, is_read=True)

    def _of_run(self, run: list[Passage], place: str) -> Iterator[Clause]:
        run = [
            passage._replace(text=LIST_MARK.sub("", passage.text))
            for passage in run
            if not _SITE_LABEL.fullmatch(passage.text)
        ]
        passage_at = passage_finder(run)
        for match in _CLAUSE.finditer(" ".join(passage.text for passage in run)):
            text = match[0].strip()
            first, last = passage_at(match.start()), passage_at(match.end() - 1)
            facts = [f for n in range(first.line, last.line + 1) for f in self.limits_at.get(n, ())]
            yield from _of_text(Passage(text, first.line), facts, place)


def _of_text(where: Passage, nearby: list[Fact], place: str) -> Iterator[Clause]:
    """Digests a limit by its value, and the words around it separately.

    A changed value is then reported as a differing fact, and not also as a new clause.
    """
    rest, essence = where.text, _essence(where.text)
    if len(rest) > MAX_SENTENCE:
        nearby = []
    facts = [fact for fact in nearby if _essence(fact.text) in essence]
    for limit in reversed(limits(rest, expect_range=True) if facts else []):
        if any((fact.kind, fact.value) == (limit.kind, limit.value) for fact in facts):
            yield _clause(place, f"{limit.kind} {limit.value}", where, is_read=True)
            rest = rest[: limit.start] + _LIMIT + rest[limit.end :]
    names = [name for fact in facts for name in (fact.subject, *fact.when)]
    is_read = rest != where.text and is_filler(rest.replace(_LIMIT, " "), names)
    if re.search(r"\w", essence) or essence.strip("()[]"):
        yield _clause(place, _LIMIT.join(map(_essence, rest.split(_LIMIT))), where, is_read)
