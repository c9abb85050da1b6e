"""Both sides of every boundary that the spec's range, multiple-of, enum and type rules draw."""

from collections.abc import Iterator
from itertools import product

from msgspec.structs import replace

from ascert.conformance.cases.builder import CaseBuilder, CaseScript
from ascert.conformance.programs.boundaries import (
    bad_path_codes,
    breaking_values,
    is_unchecked,
    spans_by_agreement,
    valid_span,
    widest,
)
from ascert.conformance.programs.calls import (
    PAD_STYLES,
    STYLES,
    Style,
    loop_call,
    one_loop,
    types_without_padding,
)
from ascert.model.constraints import Constraint, constraints
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, short_name
from ascert.spec.paths import INBOUND, PATHS, Direction
from ascert.spec.schema import EnumRule, MultipleRule

_TOP_BITS = (15, 16, 31, 32, 40, 48, 62, 63)  # those that a narrow or signed field would lose
_ENDS = 128
_NEAREST = ("above-max", "below-min", "off-by-1")


def add_cases(builder: CaseBuilder) -> None:
    for slug, direction in builder.slugs.items():
        _loop_limits(builder, slug, direction)
        for style in STYLES:
            for dtype in ("int8_t", "half", "float", "int64_t", "uint64_t", "double"):
                _copy_limits(builder, slug, direction, style, dtype)
            _limits_in_context(builder, slug, direction, style)
        _bad_types(builder, slug, direction)
    _bad_enumerators(builder)


def _boundary_cases(
    builder: CaseBuilder,
    prefix: str,
    limit: Constraint,
    limits: tuple[Constraint, ...],
    base: st.Step,
) -> Iterator[tuple[CaseScript, st.Step, st.Step | None]]:
    """Yields a script, the call to put in it, and the call's valid twin if it is to be invalid."""
    span = valid_span(limit, limits, base)
    prefix = f"{prefix}/{limit.param}/{limit.rule.id}"
    if not isinstance(limit.rule, MultipleRule):
        inside = [*zip(("min", "above-min"), span, strict=False)]
        inside += zip(("max", "below-max"), reversed(span), strict=False)
        for label, value in inside:
            if s := builder.case(f"{prefix}/{label}", limit.rule.id):
                yield s, replace(base, **{limit.param: value}), None
    for label, value, valid in breaking_values(limit, limits, base):
        is_inner_bit = label.startswith("bit-") and int(label[4:]) not in _TOP_BITS
        rare = is_inner_bit and value > 4 * span[-1]
        if s := builder.case(f"{prefix}/{label}", limit.rule.id, full=rare):
            yield s, replace(base, **{limit.param: value}), replace(base, **{limit.param: valid})


def _loop_limits(builder: CaseBuilder, slug: str, direction: Direction) -> None:
    limits = constraints(builder.spec, "SetLoopModePara", direction)
    base, area = builder.small_loop(direction), f"loop/{slug}/limits"
    s: CaseScript | None
    for limit in limits:
        possible = spans_by_agreement(limit, limits, base)[1]
        for s, call, twin in _boundary_cases(builder, area, limit, limits, base):
            s.invalid(call, twin)
            if getattr(call, limit.param) in possible:  # a copy under it could be enormous
                s.reset_loop(direction)
            else:
                s.copy_on(direction, reach=builder.loop_reach)
        prefix = f"{area}/{limit.param}/{limit.rule.id}"
        for _, value, valid in list(breaking_values(limit, limits, base))[:1]:
            for inner, outer in ((1, 1), (0, 0), (1, 2), (2, 1)):
                sized = builder.small_loop(direction, inner, outer)
                rule = limit.rule.id if limit.param.endswith("Size") else "loop.unused-stride"
                if s := builder.case(f"{prefix}/under-{inner}x{outer}", rule):
                    twin = replace(sized, **{limit.param: valid})
                    s.invalid(replace(sized, **{limit.param: value}), twin)
        loosest = tuple(widest(each, base) for each in limits)
        for _, value, _ in list(breaking_values(limit, loosest, base))[:1]:
            if s := builder.case(f"{prefix}/keeps-earlier-setting", "call.refusal-changes-nothing"):
                s.loop_each_path(3, 1)
                s.add(replace(base, **{limit.param: value}))
                for each in (direction, *PATHS[direction].others):
                    s.copy_on(each, reach=builder.loop_reach)
    if s := builder.case(f"{area}/all-max", "loop.size.range"):
        largest = {limit.param: valid_span(limit, limits, base)[-1] for limit in limits}
        s.add(replace(base, **largest))
        s.reset_loop(direction)
        s.copy_on(direction)


def _copy_limits(
    builder: CaseBuilder, slug: str, direction: Direction, style: Style, dtype: DType
) -> None:
    base = builder.copy(direction, style, dtype=dtype, length=SIZE[dtype], isPad=True)
    limits = constraints(builder.spec, st.op_name(base), direction, dtype)
    as_bytes = constraints(builder.spec, st.op_name(base), direction, "int8_t")
    prefix = f"copy/{slug}/limits/{style}/{short_name(dtype)}"
    s: CaseScript | None
    for limit in limits:
        if is_unchecked(style, limit) or (dtype != "int8_t" and limit in as_bytes):
            continue
        for s, call, twin in _boundary_cases(builder, prefix, limit, limits, base):
            assert isinstance(call, st.Copy)
            reads = s.prepare(base if twin else call, ends=_ENDS)
            s.invalid(call, None if _twin_leaves_ub(limit) else twin)
            s.add(*reads)
        name = f"{prefix}/paddingValue/unused"
        if limit.param == "paddingValue" and (s := builder.case(name, limit.rule.id)):
            unused = replace(base, isPad=False)
            s.invalid(replace(unused, paddingValue=limit.high + 1), unused)


def _twin_leaves_ub(limit: Constraint) -> bool:
    """The longest valid `blockLen` does not fit in UB, so it cannot serve as a twin."""
    return limit.param == "blockLen" and limit.multiple == 1


def _limits_in_context(builder: CaseBuilder, slug: str, direction: Direction, style: Style) -> None:
    """The first invalid value on each side, for every type, and with other features on or off."""
    contexts: list[tuple[str, DType, dict[str, int]]]
    contexts = [(short_name(dtype), dtype, {"isPad": True}) for dtype in builder.copy_types(style)]
    contexts.append(("looped", "half", {"isPad": True}))
    contexts.append(("no-pad-value", "half", {"leftPadding": 1, "rightPadding": 2}))
    for name, dtype, fields in contexts:
        base = builder.copy(direction, style, dtype=dtype, length=2 * SIZE[dtype], **fields)
        limits = constraints(builder.spec, st.op_name(base), direction, dtype)
        usual = constraints(builder.spec, st.op_name(base), direction, "int8_t")
        looped = name == "looped"
        prefix = f"{'loop' if looped else 'copy'}/{slug}/limits/{style}/in-context/{name}"
        for limit in limits:
            has_cases = name == short_name(dtype) and limit in usual and not limit.negated
            if has_cases or is_unchecked(style, limit):
                continue
            for label, value, valid in breaking_values(limit, limits, base):
                case_id = f"{prefix}/{limit.param}/{limit.rule.id}/{label}"
                if label in _NEAREST and (s := builder.case(case_id, limit.rule.id)):
                    if looped:
                        s.loop(one_loop(direction, 0, 2, builder.unit, builder.unit))
                    twin = replace(base, **{limit.param: valid})
                    if looped and limit.param.endswith("Padding"):
                        twin = base  # one reading refuses any side padding under loop mode
                    call = replace(base, **{limit.param: value})
                    s.invalid(call, None if _twin_leaves_ub(limit) else twin)


def _bad_types(builder: CaseBuilder, slug: str, direction: Direction) -> None:
    for dtype, style in product(types_without_padding(builder.spec), PAD_STYLES):
        if s := builder.case(f"copy/{slug}/limits/{style}/{short_name(dtype)}", "pad.types"):
            twin = builder.copy(direction, style)
            s.invalid_copy(replace(twin, dtype=dtype), twin, watched=builder.copy(direction))


def _bad_enumerators(builder: CaseBuilder) -> None:
    first = max(builder.spec.rule("loop.type", EnumRule).members.values()) + 1
    strides = 2 * builder.unit, 6 * builder.unit
    fits_both = loop_call(INBOUND, 2, 2, strides, strides)
    refused = bad_path_codes(builder.spec, "SetLoopModePara")[:1]
    last = st.c_range("SetLoopModePara", "type")[1]
    for code in dict.fromkeys((first, first + 1, *refused, 127, 128, 129, 254, last)):
        if s := builder.case(f"loop/type/set/{code}", "loop.type"):
            s.invalid(replace(fits_both, type=code), fits_both)
            s.copy_on_each_path(builder.loop_reach)
        if s := builder.case(f"loop/type/reset/{code}", "loop.type"):
            s.loop_each_path()
            s.invalid(st.ResetLoopModePara(code), st.ResetLoopModePara(INBOUND))
            s.copy_on_each_path()
