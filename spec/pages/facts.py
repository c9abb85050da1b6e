"""What a page states, in a form that is the same in either language."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from ascert.spec.language import Language
from ascert.spec.pages.markup import Passage
from ascert.spec.pages.numbers import Quantity, Range
from ascert.spec.pages.terms import Terms


class Kind(StrEnum):
    SUPPORT = "support"  # of a product: bool
    ROW = "row"  # a parameter table has a row for the subject: True
    TYPE = "type"
    ORDER = "order"  # of a function's parameters or a struct's members
    DIRECTION = "direction"  # "in", "out" or "in/out"
    UNIT = "unit"
    RANGE = "range"
    MULTIPLE = "multiple"
    DEFAULT = "default"
    ENUMERATOR = "enumerator"  # its number
    MEANING = "meaning"  # of an enumerator, a bit field, or a combination of bits: Terms
    FIELD = "field"  # a register table has a row for the bit field: True
    ENCODING = "encoding"  # what one code of a bit field selects: Terms
    GATE = "gate"  # the other bit fields that a field's effect depends on
    DTYPES = "dtypes"  # the only data types that the subject applies to
    ARITHMETIC = "arithmetic"  # of those types, the ones that are for computation
    RELATED = "related"  # the bit fields named beside a field
    WRITABLE = "writable"  # the only bit fields of a register that the call takes
    COMBINATION = "combination"  # what a setting of several bits selects: Terms
    REFERENCE = "reference"  # the kind of table that a row refers to
    PROSE = "prose"  # a constraint on behaviour, known by its key terms: Terms


VAGUE = "..."  # a condition in words alone, which cannot be compared across languages

Value = bool | Quantity | Range | Terms


@dataclass(frozen=True, slots=True)
class Fact:
    kind: Kind
    subject: str
    value: Value
    when: tuple[str, ...] = ()  # the enumerators, types, memories and numbers of its condition
    products: tuple[str, ...] = ()  # empty: every product that supports the API
    line: int = 0
    text: str = ""
    owner: str = ""  # the enum of an enumerator
    rule: str = ""  # set on a fact that the rules expect, which has no line
    in_doubt: bool = False  # a limit whose subject or condition may not be wholly read


class Clause(NamedTuple):
    digest: str
    where: Passage
    is_read: bool  # everything that it says was read as facts


@dataclass(frozen=True)
class Page:
    title: str
    api: str  # empty if the page declares no function and its title names none
    lang: Language
    facts: tuple[Fact, ...]
    unread: tuple[Passage, ...]  # what looks like a constraint, and is not wholly in the facts
    clauses: tuple[Clause, ...]  # all that it says outside the examples

    def of_kind(self, kind: Kind) -> list[Fact]:
        return [fact for fact in self.facts if fact.kind is kind]
