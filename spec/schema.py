"""The shape of the rules. `kind` says how code evaluates a rule; `en` and `zh` say it in words."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Annotated, Any, Literal

import msgspec

from ascert.spec.dtypes import DType
from ascert.spec.intervals import Interval, parse_interval, short_number
from ascert.spec.language import Language, Text
from ascert.spec.paths import PATHS, Direction
from ascert.spec.steps import OPS, RoundMode, SatMode

SPEC_FORMAT = 1

# Strongest first: the two certified pages, other vendor pages, headers, production code, our own.
Grade = Literal["page", "doc", "hdr", "field", "decision"]
GRADES: tuple[Grade, ...] = ("page", "doc", "hdr", "field", "decision")

Bit = Annotated[int, msgspec.Meta(ge=0, le=63)]
Positive = Annotated[int, msgspec.Meta(ge=1)]
_SHOWN_AS: dict[str, Callable[[Any], object]] = {
    **dict.fromkeys(("range", "multiple_of", "default"), lambda value: value),
    "dtypes": ", ".join,
    "amount": short_number,
    "members": lambda members: ", ".join(f"{name} = {code}" for name, code in members.items()),
}


@cache
def _label(low: int, high: int) -> str:
    return f"CTRL[{high}:{low}]" if high > low else f"CTRL[{low}]"


def bit_mask(low: int, high: int) -> int:
    return (1 << (high + 1)) - (1 << low)


class _Record(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Source(_Record, frozen=True):
    page: str
    grade: Grade
    lang: Language | None = None
    table: int | None = None
    row: str | None = None
    line: int | None = None


class _Rule(_Record, frozen=True, kw_only=True, tag_field="kind"):
    """`en` and `zh` may name a value of the rule in braces, so that a number stands once."""

    id: Annotated[str, msgspec.Meta(pattern=r"^[a-z0-9][A-Za-z0-9_.-]*$")]
    en: str
    zh: str
    source: Source
    calls: tuple[str, ...] = ()  # ops, or whole families of them
    untested: Text | None = None  # why no case can test it
    evidence: Text | None = None  # what bears on it besides its source
    draft: bool = False
    since: str = ""  # the version of the rules that added it; the model also works without it
    extension: str = ""  # it binds only a device that has this extension
    replaces: tuple[str, ...] = ()  # the core rules that it replaces on its extension's path

    @property
    def ops(self) -> list[str]:
        """The ops that `calls` names."""
        return [name for name, op in OPS.items() if name in self.calls or op.family in self.calls]

    @property
    def in_extension(self) -> str:
        """The extension that it names, or that all of its calls belong to. Empty for the core."""
        of_calls = {OPS[call].extension if call in OPS else "" for call in self.calls}
        return self.extension or (of_calls.pop() if len(of_calls) == 1 else "")

    def values(self) -> dict[str, object]:
        """What a statement may name in braces."""
        present = (name for name in _SHOWN_AS if hasattr(self, name))
        return {name: _SHOWN_AS[name](getattr(self, name)) for name in present}

    def statement(self, lang: Language) -> str:
        return (self.zh if lang == "zh" else self.en).format(**self.values())


class _ParameterRule(_Rule, frozen=True, kw_only=True):
    params: tuple[str, ...] | dict[Direction, tuple[str, ...]]

    def params_on(self, direction: Direction | None) -> tuple[str, ...]:
        if isinstance(self.params, dict):
            return self.params.get(direction, ()) if direction else ()
        return self.params

    def all_params(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for path in PATHS for name in self.params_on(path)))


class RangeRule(_ParameterRule, frozen=True, kw_only=True, tag="range"):
    """With `in_bytes` the parameter counts elements and the range counts their bytes."""

    range: str
    in_bytes: bool = False
    dtypes: tuple[DType, ...] = ()

    @property
    def interval(self) -> Interval:
        return parse_interval(self.range)


class MultipleRule(_ParameterRule, frozen=True, kw_only=True, tag="multiple"):
    multiple_of: Positive | Literal["element"]


class EnumRule(_Rule, frozen=True, kw_only=True, tag="enum"):
    param: str
    members: dict[str, int]


class TypesRule(_Rule, frozen=True, kw_only=True, tag="types"):
    dtypes: tuple[DType, ...]


class SupportRule(_Rule, frozen=True, kw_only=True, tag="support"):
    products: dict[str, bool]


class Code(_Record, frozen=True):
    """One encoding of a bit field. The model goes by `name`."""

    name: str
    en: str
    zh: str


class FieldRule(_Rule, frozen=True, dict=True, kw_only=True, tag="field"):
    """A CTRL field. Codes that it does not list are reserved."""

    bits: tuple[Bit, Bit]  # low bit first, as the calls take them
    default: int
    codes: dict[int, Code]
    depends_on: str | None = None
    dtypes: tuple[DType, ...] = ()

    @property
    def width(self) -> int:
        return self.bits[1] - self.bits[0] + 1

    @cached_property
    def mask(self) -> int:
        return bit_mask(*self.bits)

    @cached_property
    def label(self) -> str:
        return _label(*self.bits)

    def governs(self, dtype: DType) -> bool:
        """Whether it bears on results of this type. One that lists no types bears on all."""
        return not self.dtypes or dtype in self.dtypes

    def code_of(self, name: str) -> int:
        return next(value for value, code in self.codes.items() if code.name == name)

    def values(self) -> dict[str, object]:
        return {"field": self.label, **super().values()}


class SaturationRule(_Rule, frozen=True, kw_only=True, tag="saturation"):
    """A row of the table that says which switch decides. `when` maps field ids to codes."""

    when: dict[str, int]
    saturates: bool
    results: Literal["float", "integer", "any"] = "any"
    satMode: SatMode | None = None


class CastPair(_Record, frozen=True):
    src: tuple[DType, ...]
    dst: tuple[DType, ...]
    modes: tuple[RoundMode, ...] = ("UNKNOWN",)
    satMode: bool = False


class CastsRule(_Rule, frozen=True, kw_only=True, tag="casts"):
    pairs: tuple[CastPair, ...]


class OperandsRule(_Rule, frozen=True, kw_only=True, tag="operands"):
    """The pairs of matrix types, each with its result type."""

    operands: tuple[tuple[DType, DType, DType], ...]


class AmountRule(_Rule, frozen=True, kw_only=True, tag="amount"):
    """A capacity, a unit or a limit of the suite."""

    amount: Positive


class BehaviourRule(_Rule, frozen=True, kw_only=True, tag="behaviour"):
    """Code in the model, which records this id on each result that it decides."""


class Limit(_Record, frozen=True):
    """How a reading changes a rule's limit, for the given calls and parameters, or else for all.

    `range` replaces that of a range rule. `dtypes` are more types for a types rule. `codes` are
    more values for an enum rule, each with the path whose limits it shares.
    """

    rule: str
    calls: tuple[str, ...] = ()
    params: tuple[str, ...] = ()
    range: str = ""
    dtypes: tuple[DType, ...] = ()
    codes: dict[int, Direction] = {}

    def covers(self, rule_id: str, op: str, param: str = "") -> bool:
        in_params = not param or not self.params or param in self.params
        return self.rule == rule_id and op in (self.calls or (op,)) and in_params


class Reading(_Record, frozen=True):
    """Where it has no `limits`, a reading leaves each rule's own limit in force."""

    en: str
    zh: str
    says: str  # the vendor page or header that supports it; `-` for none
    refuses: bool = False
    less_favoured: bool = False  # the evidence leans the other way, so it may be a bug in disguise
    limits: tuple[Limit, ...] = ()


class OpenPoint(_Rule, frozen=True, kw_only=True, tag="open"):
    """The sources are silent or disagree. The first reading is the model's default."""

    readings: dict[str, Reading]
    about: str | None = None  # the rule that it qualifies
    products: tuple[str, ...] = ()  # products that lack the call, for which this is open

    @property
    def limits(self) -> list[Limit]:
        """The limits of all its readings. A point that has any needs no code in the model."""
        return [limit for reading in self.readings.values() for limit in reading.limits]


ParameterRule = RangeRule | MultipleRule
Rule = (
    RangeRule | MultipleRule | EnumRule | TypesRule | SupportRule | FieldRule | SaturationRule
    | CastsRule | OperandsRule | AmountRule | BehaviourRule | OpenPoint
)  # fmt: skip


class Product(_Record, frozen=True):
    id: str
    en: str
    zh: str
    aliases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()  # as in `<!-- npu="950" -->` in the vendor's Markdown


class Statement(_Record, frozen=True):
    """Something a certified page says, in our words, with its rules or the reason for none."""

    page: str
    en: str
    zh: str
    rules: tuple[str, ...] = ()
    no_rule: Text | None = None


class Edition(_Record, frozen=True):
    """An edition of the vendor's pages, as the reading that it takes of each point."""

    id: str
    en: str
    zh: str
    readings: dict[str, str]


class SpecDocument(_Record, frozen=True, omit_defaults=False):
    """One rule file, or all of them joined."""

    format: Literal[1]
    version: str = ""
    products: tuple[Product, ...] = ()
    rules: tuple[Rule, ...] = ()
    statements: tuple[Statement, ...] = ()
    editions: tuple[Edition, ...] = ()
