"""Both sides of every boundary that the spec's range, multiple-of, enum and type rules draw."""

from collections.abc import Iterator
from math import lcm

from msgspec.structs import replace

from ascert.conformance.cases.kit import PATHS, STYLES, CaseScript, Kit, Style, other
from ascert.model.constraints import Constraint, constraints
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, short_name
from ascert.spec.schema import EnumRule, MultipleRule

_NARROW_TYPES = (
    15,
    16,
    31,
    32,
    40,
    48,
    62,
    63,
)  # the bits that a narrow or signed field would lose
_ENDS = 128


def add_cases(kit: Kit) -> None:
    for path, direction in PATHS.items():
        _loop_limits(kit, path, direction)
        for style in STYLES:
            for dtype in ("int8_t", "half", "float", "int64_t", "uint64_t", "double"):
                _copy_limits(kit, path, direction, style, dtype)
        _bad_types(kit, path, direction)
    _bad_enumerators(kit)


def valid_span(limit: Constraint, limits: tuple[Constraint, ...], step: st.Step) -> range:
    """The values of `limit`'s parameter that break none of `limits`."""
    same = [each for each in limits if each.param == limit.param]
    c_low, c_high = st.c_range(st.op_name(step), limit.param)
    multiple = lcm(*(each.multiple for each in same))
    low, high = (
        max(c_low, *(each.low_for(step) for each in same)),
        min(c_high, *(each.high for each in same)),
    )
    return range(-(-low // multiple) * multiple, high + 1, multiple)


def breaking_values(
    limit: Constraint, limits: tuple[Constraint, ...], step: st.Step
) -> Iterator[tuple[str, int, int]]:
    """A label, a value that breaks `limit` and no other, and the nearest valid value."""
    span, base = valid_span(limit, limits, step), getattr(step, limit.param) or 0
    c_low, c_high = st.c_range(st.op_name(step), limit.param)
    if not span:
        return
    if isinstance(limit.rule, MultipleRule):
        offsets = {1 << bit for bit in range(limit.multiple.bit_length())} | {limit.multiple - 1}
        found = [(f"off-by-{n}", base + n, base) for n in sorted(offsets) if n % limit.multiple]
    else:
        past = span[-1] + span.step
        found = [("above-max", past, span[-1]), ("below-min", span[0] - span.step, span[0])]
        found += [("type-max", c_high - c_high % span.step, span[-1]), ("type-min", c_low, span[0])]
        bits = range(past.bit_length() - 1, c_high.bit_length())
        found += [(f"bit-{bit}", (1 << bit) + base, span[-1]) for bit in bits]
    yield from (item for item in found if c_low <= item[1] <= c_high and item[1] not in span)


def _boundary_cases(
    kit: Kit,
    prefix: str,
    limit: Constraint,
    limits: tuple[Constraint, ...],
    base: st.Step,
    smoke: bool,
) -> Iterator[tuple[CaseScript, st.Step, st.Step | None]]:
    """A script, the call to put in it, and the call's valid twin if it is meant to be invalid."""
    span = valid_span(limit, limits, base)
    prefix = f"{prefix}/{limit.param}/{limit.rule.id}"
    if not isinstance(limit.rule, MultipleRule):
        inside = dict(zip(("min", "above-min"), span[:2], strict=False)) | dict(
            zip(("max", "below-max"), span[:-3:-1], strict=False)
        )
        for label, value in inside.items():
            if s := kit.case(f"{prefix}/{label}", limit.rule.id, smoke and label == "max"):
                yield s, replace(base, **{limit.param: value}), None
    for number, (label, value, valid) in enumerate(breaking_values(limit, limits, base)):
        rare = (
            label.startswith("bit-")
            and int(label[4:]) not in _NARROW_TYPES
            and value > 4 * span[-1]
        )
        if s := kit.case(f"{prefix}/{label}", limit.rule.id, smoke and not number, rare):
            yield s, replace(base, **{limit.param: value}), replace(base, **{limit.param: valid})


def _loop_limits(kit: Kit, path: str, direction: st.Direction) -> None:
    limits = constraints(kit.spec, "SetLoopModePara", direction)
    base = kit.small_loop(direction)
    s: CaseScript | None
    for limit in limits:
        smoke = limit.param.startswith("loop1" if direction == st.INBOUND else "loop2")
        for s, call, twin in _boundary_cases(
            kit, f"loop/{path}/limits", limit, limits, base, smoke
        ):
            s.invalid(call, twin)
            if twin:
                s.copy(kit.copy(direction), kit.loop_reach)
            else:
                s.reset_loop(direction)
        for _, value, valid in list(breaking_values(limit, limits, base))[:1]:
            prefix = f"loop/{path}/limits/{limit.param}/{limit.rule.id}"
            for inner, outer in ((1, 1), (0, 0), (1, 2), (2, 1)):
                sized = kit.small_loop(direction, inner, outer)
                rule = limit.rule.id if limit.param.endswith("Size") else "loop.unused-stride"
                if s := kit.case(f"{prefix}/under-{inner}x{outer}", rule):
                    s.invalid(
                        replace(sized, **{limit.param: value}),
                        replace(sized, **{limit.param: valid}),
                    )
            if s := kit.case(f"{prefix}/keeps-earlier-setting", "call.refusal-changes-nothing"):
                for each in st.DIRECTIONS:
                    s.loop(kit.small_loop(each, 3, 1))
                s.add(replace(base, **{limit.param: value}))
                for each in (direction, other(direction)):
                    s.copy(kit.copy(each), kit.loop_reach)
    if s := kit.case(f"loop/{path}/limits/all-max", "loop.size.range"):
        s.add(
            replace(base, **{limit.param: valid_span(limit, limits, base)[-1] for limit in limits})
        )
        s.reset_loop(direction)
        s.copy(kit.copy(direction))


def _copy_limits(kit: Kit, path: str, direction: st.Direction, style: Style, dtype: DType) -> None:
    base = kit.copy(direction, style, dtype=dtype, length=SIZE[dtype], isPad=True)
    limits = constraints(kit.spec, st.op_name(base), direction, dtype)
    as_bytes = constraints(kit.spec, st.op_name(base), direction, "int8_t")
    prefix = f"copy/{path}/limits/{style}/{short_name(dtype)}"
    s: CaseScript | None
    for limit in limits:
        ignored = style == "compact" and limit.rule.id in ("pad.ub-gap.range", "pad.sides.range")
        if ignored or (dtype != "int8_t" and limit in as_bytes):
            continue
        smoke = (style, dtype, direction) == ("normal", "int8_t", st.INBOUND) and limit.param in (
            "dst",
            "blockCount",
        )
        for s, call, twin in _boundary_cases(kit, prefix, limit, limits, base, smoke):
            assert isinstance(call, st.Copy)
            reads = s.prepare(base if twin else call, ends=_ENDS)
            s.invalid(call, twin if limit.param != "blockLen" or limit.multiple > 1 else None)
            s.add(*reads)
        if limit.param == "paddingValue" and (
            s := kit.case(f"{prefix}/paddingValue/unused", limit.rule.id)
        ):
            s.invalid(
                replace(base, isPad=False, paddingValue=limit.high + 1), replace(base, isPad=False)
            )


def _bad_types(kit: Kit, path: str, direction: st.Direction) -> None:
    for dtype in SIZE:
        for style in ("normal", "compact") * (dtype not in kit.spec.dtypes("DataCopyPad")):
            if s := kit.case(f"copy/{path}/limits/{style}/{short_name(dtype)}", "pad.types"):
                reads = s.prepare(kit.copy(direction))
                s.invalid(kit.copy(direction, style, dtype=dtype), kit.copy(direction, style))
                s.add(*reads)


def _bad_enumerators(kit: Kit) -> None:
    first = max(kit.spec.rule("loop.type", EnumRule).members.values()) + 1
    fits_both = st.SetLoopModePara(
        st.INBOUND, 2, 2, 2 * kit.unit, 2 * kit.unit, 6 * kit.unit, 6 * kit.unit
    )
    for code in (first, first + 1, 127, 128, 129, 254, st.c_range("SetLoopModePara", "type")[1]):
        if s := kit.case(f"loop/type/set/{code}", "loop.type", code == first):
            s.invalid(replace(fits_both, type=code), fits_both)
            for direction in st.DIRECTIONS:
                s.copy(kit.copy(direction), kit.loop_reach)
        if s := kit.case(f"loop/type/reset/{code}", "loop.type"):
            for direction in st.DIRECTIONS:
                s.loop(kit.small_loop(direction))
            s.invalid(st.ResetLoopModePara(code), st.ResetLoopModePara(st.INBOUND))
            for direction in st.DIRECTIONS:
                s.copy(kit.copy(direction))
