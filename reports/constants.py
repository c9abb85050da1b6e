"""The spec's limits, fields and encodings as a C header and as a SystemVerilog package."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, get_args

from ascert.spec import schema
from ascert.spec.dtypes import OPTIONAL_DTYPES, DType
from ascert.spec.intervals import Interval, parse_interval
from ascert.spec.language import Language, UserError, printable, say
from ascert.spec.rulebook import Spec

CONSTANTS_FORMAT = 1
_WORD = 64
_INT64_MAX = 2**63 - 1


class Constant(NamedTuple):
    """A bit pattern of `width` bits, or a plain number if `width` is 0."""

    name: str
    value: int
    width: int = 0


def c_header(spec: Spec, langs: Sequence[Language]) -> str:
    lines = [*_preamble(spec, langs), "#ifndef ASCERT_SPEC_H", "#define ASCERT_SPEC_H", ""]
    lines += ["#include <stdint.h>", "", f'#define ASCERT_SPEC_DIGEST "{spec.digest}"']
    for comments, constants in _groups(spec, langs):
        lines += comments
        lines += [f"#define ASCERT_{item.name} {_c_literal(item)}" for item in constants]
    fields = " \\\n".join(f"    X(ASCERT_{_stem(rule_id)})" for rule_id in spec.fields)
    return "\n".join([*lines, "", f"#define ASCERT_CTRL_FIELDS(X) \\\n{fields}", "", "#endif\n"])


def sv_package(spec: Spec, langs: Sequence[Language]) -> str:
    lines = [f"localparam logic [255:0] SPEC_DIGEST = 256'h{spec.digest};"]
    for comments, constants in _groups(spec, langs):
        lines += [*comments, *map(_sv_parameter, constants)]
    # A design uses only some of them.
    lines = ["// verilator lint_off UNUSEDPARAM", *lines, "// verilator lint_on UNUSEDPARAM"]
    body = [line and f"  {line}" for line in lines]
    return "\n".join([*_preamble(spec, langs), "package ascert_spec;", *body, "endpackage\n"])


def _groups(spec: Spec, langs: Sequence[Language]) -> Iterator[tuple[list[str], list[Constant]]]:
    """Comment lines, and the constants that they describe."""
    fields = spec.fields.values()
    register = [
        Constant("CTRL_MASK", sum(field.mask for field in fields), _WORD),
        Constant("CTRL_DEFAULT", sum(field.default << field.bits[0] for field in fields), _WORD),
    ]
    yield [], [Constant("SPEC_FORMAT", CONSTANTS_FORMAT)]
    yield ["", *(_comment(say("library.constants-register", lang)) for lang in langs)], register
    taken = {"SPEC_H", "SPEC_DIGEST", "SPEC_FORMAT", "CTRL_FIELDS", "CTRL_MASK", "CTRL_DEFAULT"}
    for rule in spec.rules.values():
        constants = list(_constants_of(rule))
        for name, value, _ in constants:
            if name in taken:
                raise UserError("library.constants-clash", rule=rule.id, name=name)
            if not -(1 << _WORD - 1) <= value < 1 << _WORD:
                raise UserError("library.constants-too-wide", rule=rule.id, name=name)
            taken.add(name)
        if constants:
            comments = [_comment(f"[{rule.id}] {rule.statement(lang)}") for lang in langs]
            yield ["", *comments], constants


def _constants_of(rule: schema.Rule) -> Iterator[Constant]:
    stem = _stem(rule.id)
    match rule:
        case schema.RangeRule():
            yield from _ends(stem, rule.interval)
            if rule.dtypes:
                yield _type_set(stem, rule.dtypes)
        case schema.MultipleRule(multiple_of=int(unit)):
            yield Constant(f"{stem}_MULTIPLE", unit)
        case schema.AmountRule() if not rule.untested:  # those limit the suite, not the device
            name = f"{stem}_MULTIPLE" if rule.id.endswith(".aligned") else stem
            yield Constant(name, rule.amount)
        case schema.EnumRule():
            yield from (Constant(f"{stem}_{name}", code) for name, code in rule.members.items())
        # Leave `bool` out, or a library that declares this set would be sent it by surprise.
        case schema.TypesRule():
            yield _type_set(stem, set(rule.dtypes).difference(OPTIONAL_DTYPES))
        case schema.OpenPoint():
            for name, reading in rule.readings.items():
                for limit in reading.limits:
                    which = [limit.rule, *limit.calls, *limit.params]
                    parts = [rule.id, name, *(which if len(reading.limits) > 1 else ())]
                    yield from _reading_constants(_stem("-".join(parts)), limit)
        case schema.FieldRule():
            yield Constant(f"{stem}_LOW", rule.bits[0])
            yield Constant(f"{stem}_HIGH", rule.bits[1])
            yield Constant(f"{stem}_WIDTH", rule.width)
            yield Constant(f"{stem}_MASK", rule.mask, _WORD)
            yield Constant(f"{stem}_DEFAULT", rule.default, rule.width)
            for value, code in rule.codes.items():
                yield Constant(f"{stem}_{_stem(code.name)}", value, rule.width)
            if rule.dtypes:
                yield _type_set(stem, rule.dtypes)


def _reading_constants(stem: str, limit: schema.Limit) -> Iterator[Constant]:
    if limit.range:
        yield from _ends(stem, parse_interval(limit.range))
    if limit.dtypes:
        yield _type_set(stem, limit.dtypes)
    yield from (Constant(f"{stem}_CODE_{code}", code) for code in limit.codes)


def _ends(stem: str, interval: Interval) -> Iterator[Constant]:
    if not interval.negated:  # otherwise the low end is another parameter's value
        yield Constant(f"{stem}_MIN", interval.low)
    yield Constant(f"{stem}_MAX", interval.high)


def _type_set(stem: str, dtypes: Iterable[DType]) -> Constant:
    codes = get_args(DType)
    bits = sum(1 << codes.index(dtype) for dtype in set(dtypes))
    return Constant(f"{stem}_TYPES", bits, len(codes))


def _stem(rule_id: str) -> str:
    """`loop.size.range` is LOOP_SIZE: the suffix of each constant already says what it is."""
    words = re.sub(r"(?<=^ctrl)\.field|[.-](range|aligned|types)$", "", rule_id)
    return re.sub(r"^(?=\d)", "RULE_", re.sub(r"\W", "_", words)).upper()


def _preamble(spec: Spec, langs: Sequence[Language]) -> Iterator[str]:
    for lang in langs:
        yield _comment(say("library.constants-title", lang, version=spec.document.version))
        yield _comment(say("library.constants-legend", lang))
        if spec.amended:
            yield _comment(say("library.constants-amended", lang, rules=", ".join(spec.amended)))


def _comment(text: str) -> str:
    """A one-line comment for C and SystemVerilog. A `*/` or `/*` in the text is broken up."""
    line = printable(" ".join(text.split()))
    return f"/* {re.sub(r'(?<=[*?])(?=/)|(?<=/)(?=[*])', ' ', line)} */"


def _c_literal(constant: Constant) -> str:
    _, value, width = constant
    if width > 8 or value > _INT64_MAX:
        return f"UINT64_C(0x{value:x})"
    if value < 0:  # the least int64_t has no literal
        return f"(-INT64_C({-value - 1}) - 1)"
    return f"INT64_C({value})" if value >> 31 else str(value)


def _sv_parameter(constant: Constant) -> str:
    name, value, width = constant
    if width or value > _INT64_MAX:
        width = width or _WORD
        return f"localparam logic [{width - 1}:0] {name} = {width}'h{value:x};"
    if abs(value) >> 31:
        return f"localparam longint {name} = {'-' if value < 0 else ''}{_WORD}'sd{abs(value)};"
    return f"localparam int {name} = {value};"
