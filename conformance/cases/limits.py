"""Both sides of every boundary that the spec's range, multiple-of, enum and type rules draw."""

from collections.abc import Iterator

from msgspec.structs import replace

from ascert.conformance.cases.builder import PATH_SLUGS, CaseBuilder, CaseScript, other
from ascert.conformance.programs.boundaries import (
    bad_path_codes,
    breaking_values,
    is_unchecked,
    spans_by_agreement,
    valid_span,
    widest,
)
from ascert.conformance.programs.calls import STYLES, Style, loop_call
from ascert.model.constraints import Constraint, constraints
from ascert.spec import steps as st
from ascert.spec.dtypes import CORE_DTYPES, SIZE, DType, short_name
from ascert.spec.paths import INBOUND, PATHS, Direction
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
_NEAREST = ("above-max", "below-min", "off-by-1")


def add_cases(kit: CaseBuilder) -> None:
    for path, direction in PATH_SLUGS.items():
        _loop_limits(kit, path, direction)
        for style in STYLES:
            for dtype in ("int8_t", "half", "float", "int64_t", "uint64_t", "double"):
                _copy_limits(kit, path, direction, style, dtype)
            _limits_in_context(kit, path, direction, style)
        _bad_types(kit, path, direction)
    _bad_enumerators(kit)


def _boundary_cases(
    kit: CaseBuilder,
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


def _loop_limits(kit: CaseBuilder, path: str, direction: Direction) -> None:
    limits = constraints(kit.spec, "SetLoopModePara", direction)
    base = kit.small_loop(direction)
    s: CaseScript | None
    for limit in limits:
        possible = spans_by_agreement(limit, limits, base)[1]
        smoke = limit.param.startswith("loop1" if direction == INBOUND else "loop2")
        for s, call, twin in _boundary_cases(
            kit, f"loop/{path}/limits", limit, limits, base, smoke
        ):
            s.invalid(call, twin)
            if getattr(call, limit.param) in possible:  # a copy under it could be enormous
                s.reset_loop(direction)
            else:
                s.copy(kit.copy(direction), kit.loop_reach)
        prefix = f"loop/{path}/limits/{limit.param}/{limit.rule.id}"
        for _, value, valid in list(breaking_values(limit, limits, base))[:1]:
            for inner, outer in ((1, 1), (0, 0), (1, 2), (2, 1)):
                sized = kit.small_loop(direction, inner, outer)
                rule = limit.rule.id if limit.param.endswith("Size") else "loop.unused-stride"
                if s := kit.case(f"{prefix}/under-{inner}x{outer}", rule):
                    s.invalid(
                        replace(sized, **{limit.param: value}),
                        replace(sized, **{limit.param: valid}),
                    )
        loosest = tuple(widest(each, base) for each in limits)
        for _, value, _ in list(breaking_values(limit, loosest, base))[:1]:
            if s := kit.case(f"{prefix}/keeps-earlier-setting", "call.refusal-changes-nothing"):
                for each in PATHS:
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


def _copy_limits(
    kit: CaseBuilder, path: str, direction: Direction, style: Style, dtype: DType
) -> None:
    base = kit.copy(direction, style, dtype=dtype, length=SIZE[dtype], isPad=True)
    limits = constraints(kit.spec, st.op_name(base), direction, dtype)
    as_bytes = constraints(kit.spec, st.op_name(base), direction, "int8_t")
    prefix = f"copy/{path}/limits/{style}/{short_name(dtype)}"
    s: CaseScript | None
    for limit in limits:
        ignored = is_unchecked(style, limit)
        if ignored or (dtype != "int8_t" and limit in as_bytes):
            continue
        smoke = (style, dtype, direction) == ("normal", "int8_t", INBOUND) and limit.param in (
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


def _limits_in_context(kit: CaseBuilder, path: str, direction: Direction, style: Style) -> None:
    """The first invalid value on each side, for every type, and with other features on or off."""
    dtypes = CORE_DTYPES if style == "data-copy" else kit.spec.dtypes("DataCopyPad")
    contexts: list[tuple[str, DType, dict[str, int]]] = [
        (short_name(t), t, {"isPad": True}) for t in dtypes
    ]
    contexts += [
        ("looped", "half", {"isPad": True}),
        ("no-pad-value", "half", {"leftPadding": 1, "rightPadding": 2}),
    ]
    for name, dtype, fields in contexts if kit.has("standard") else ():
        base = kit.copy(direction, style, dtype=dtype, length=2 * SIZE[dtype], **fields)
        limits = constraints(kit.spec, st.op_name(base), direction, dtype)
        usual = constraints(kit.spec, st.op_name(base), direction, "int8_t")
        for limit in limits:
            by_type = name == short_name(dtype)
            if is_unchecked(style, limit) or (by_type and limit in usual and not limit.negated):
                continue
            values = list(breaking_values(limit, limits, base))
            for label, value, valid in (item for item in values if item[0] in _NEAREST):
                area = "loop" if name == "looped" else "copy"
                if s := kit.case(
                    f"{area}/{path}/limits/{style}/in-context/{name}/{limit.param}/{limit.rule.id}/{label}",
                    limit.rule.id,
                ):
                    if name == "looped":
                        s.loop(loop_call(direction, 2, 1, (kit.unit, 0), (kit.unit, 0)))
                    twin = replace(base, **{limit.param: valid})
                    if name == "looped" and limit.param.endswith("Padding"):
                        twin = base  # one reading refuses any side padding under loop mode
                    leaves_ub = limit.param == "blockLen" and limit.multiple == 1
                    s.invalid(replace(base, **{limit.param: value}), None if leaves_ub else twin)


def _bad_types(kit: CaseBuilder, path: str, direction: Direction) -> None:
    for dtype in CORE_DTYPES:
        for style in ("normal", "compact") * (dtype not in kit.spec.dtypes("DataCopyPad")):
            if s := kit.case(f"copy/{path}/limits/{style}/{short_name(dtype)}", "pad.types"):
                reads = s.prepare(kit.copy(direction))
                s.invalid(kit.copy(direction, style, dtype=dtype), kit.copy(direction, style))
                s.add(*reads)


def _bad_enumerators(kit: CaseBuilder) -> None:
    first = max(kit.spec.rule("loop.type", EnumRule).members.values()) + 1
    fits_both = st.SetLoopModePara(
        INBOUND, 2, 2, 2 * kit.unit, 2 * kit.unit, 6 * kit.unit, 6 * kit.unit
    )
    refused = bad_path_codes(kit.spec, "SetLoopModePara")[:1]
    last = st.c_range("SetLoopModePara", "type")[1]
    for code in dict.fromkeys((first, first + 1, *refused, 127, 128, 129, 254, last)):
        if s := kit.case(f"loop/type/set/{code}", "loop.type", code in refused):
            s.invalid(replace(fits_both, type=code), fits_both)
            for direction in PATHS:
                s.copy(kit.copy(direction), kit.loop_reach)
        if s := kit.case(f"loop/type/reset/{code}", "loop.type"):
            for direction in PATHS:
                s.loop(kit.small_loop(direction))
            s.invalid(st.ResetLoopModePara(code), st.ResetLoopModePara(INBOUND))
            for direction in PATHS:
                s.copy(kit.copy(direction))
