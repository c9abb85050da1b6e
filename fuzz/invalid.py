"""Calls that break exactly one rule, each made from a valid call by changing one argument."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from ascert.conformance.programs.boundaries import (
    bad_path_codes,
    breaking_values,
    further_types,
    is_unchecked,
    valid_span,
    widest,
)
from ascert.conformance.programs.calls import Style, copy_call
from ascert.conformance.programs.ctrl_calls import SETTERS, malformed_pairs
from ascert.fuzz.capabilities import Capabilities
from ascert.fuzz.choices import Choices
from ascert.fuzz.transfers import Reach, loop_setting, valid_copy
from ascert.model.constraints import Constraint
from ascert.model.ctrl import layout_of
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType
from ascert.spec.fields import FLOAT_SATURATION
from ascert.spec.paths import PATHS, Direction
from ascert.spec.schema import FieldRule, MultipleRule

_PAIRS_A_BIN = 4


class InvalidCall(NamedTuple):
    """One way to break `rule`, from power-on or with loop mode and atomics off.

    If it is `contested`, some reading of an open point takes the call.
    """

    rule: str
    label: str
    make: Callable[[Choices], st.Step]
    contested: bool = False


@lru_cache(maxsize=8)
def breaches(menu: Capabilities) -> list[InvalidCall]:
    found = [
        InvalidCall(menu.spec.lacking(menu.hello.product)[op], op, partial(_lacking, menu, op))
        for op in menu.refused_ops
    ]
    if "SetCtrlSpr" in menu.refused_ops and _may_have_one_field(menu):
        make = partial(_set_one_of, [menu.spec.fields[FLOAT_SATURATION]])
        found.append(InvalidCall("ctrl.support", FLOAT_SATURATION, make, contested=True))
    for op in menu.ops.intersection(("SetCtrlSpr", "ResetCtrlSpr", "GetCtrlSpr")):
        rule = "ctrl.get" if op == "GetCtrlSpr" else "ctrl.bits"
        for kind, pairs in _bad_pairs(menu, op).items():
            size = len(pairs) if kind == "any" else _PAIRS_A_BIN
            for at in range(0, len(pairs), size):
                make = partial(_bad_pair, op, pairs[at : at + size])
                found.append(InvalidCall(rule, f"{op}/{kind}/{at}", make, kind == "partial"))
    for field in menu.spec.fields.values() if "SetCtrlSpr" in menu.ops else ():
        found.append(InvalidCall("ctrl.value", field.id, partial(_oversize, field), contested=True))
    foreign = [dtype for dtype in menu.dtypes if dtype not in menu.atomic_types]
    for setter in SETTERS.values():
        if foreign and setter.__name__ in menu.ops:
            found.append(
                InvalidCall("atomic.types", setter.__name__, partial(_bad_setter, setter, foreign))
            )
    for op in menu.ops.intersection(("SetLoopModePara", "ResetLoopModePara")):
        if codes := bad_path_codes(menu.spec, op):
            found.append(InvalidCall("loop.type", op, partial(_bad_enumerator, menu, op, codes)))
    for path in menu.paths:
        limits = menu.limits("SetLoopModePara", path) if "SetLoopModePara" in menu.ops else ()
        for limit in limits:
            if _can_break(limit, limits, st.SetLoopModePara(path)):
                make = partial(_bad_loop, menu, path, limit)
                found.append(InvalidCall(limit.rule.id, f"{path}/{limit.param}", make))
        for style in menu.styles:
            found += _copy_breaches(menu, path, style)
    return sorted(found, key=lambda breach: breach[:2])


def _copy_breaches(menu: Capabilities, path: Direction, style: Style) -> list[InvalidCall]:
    found = [InvalidCall("memory.ub", f"{path}/{style}", partial(_beyond_ub, menu, path, style))]
    foreign = [dtype for dtype in menu.dtypes if dtype not in menu.copy_types[style]]
    for contested in (False, True):
        if dtypes := [t for t in foreign if (t in further_types(menu.spec)) == contested]:
            make = partial(_bad_copy_type, menu, path, style, dtypes)
            found.append(InvalidCall("pad.types", f"{path}/{style}/{dtypes[0]}", make, contested))
    types_by_limit: dict[tuple[str, str], list[tuple[DType, Constraint]]] = {}
    for dtype in menu.copy_types[style]:
        sample = copy_call(path, style, menu.block, ub=0, gm=0, length=SIZE[dtype], dtype=dtype)
        limits = menu.limits(st.op_name(sample), path, dtype)
        for limit in limits:
            ignored = is_unchecked(style, limit)
            leaves_ub = limit.param == "blockLen" and not isinstance(limit.rule, MultipleRule)
            if not ignored and not leaves_ub and _can_break(limit, limits, sample):
                types_by_limit.setdefault((limit.rule.id, limit.param), []).append((dtype, limit))
    for (rule, param), options in types_by_limit.items():
        found.append(
            InvalidCall(
                rule, f"{path}/{style}/{param}", partial(_bad_copy, menu, path, style, options)
            )
        )
    return found


def _can_break(limit: Constraint, limits: tuple[Constraint, ...], step: st.Step) -> bool:
    """Whether the parameter's C type holds a value that every reading refuses."""
    return any(breaking_values(limit, tuple(widest(each, step) for each in limits), step))


def _broken(
    c: Choices,
    step: st.Step,
    limit: Constraint,
    limits: tuple[Constraint, ...],
    most: int | None = None,
) -> st.Step:
    span = valid_span(limit, tuple(widest(each, step) for each in limits), step)
    low, high = st.c_range(st.op_name(step), limit.param)
    if isinstance(limit.rule, MultipleRule):
        value = min(getattr(step, limit.param), span[-1] - span.step) + c.edgy(
            1, limit.multiple - 1
        )
    elif low < span[0] and (span[-1] + span.step > high or c.one_in(3)):
        value = span[0] - c.edgy(span.step, span[0] - low, span.step)
    else:
        high = high if most is None else max(most, span[-1] + span.step)
        value = c.edgy(span[-1] + 1, high, span.step)
        if c.one_in(3):
            value = span[-1] + span.step
        elif c.one_in(2):  # what a narrower field would take for the valid call
            bit = 1 << c.edgy(span[-1].bit_length(), high.bit_length() - 1)
            value = min(bit + max(0, getattr(step, limit.param) or 0), high - high % span.step)
    return replace(step, **{limit.param: value})


def _bad_loop(menu: Capabilities, path: Direction, limit: Constraint, c: Choices) -> st.Step:
    valid = loop_setting(c, menu, path, c.pick(("near", "near", "zero")))
    return _broken(c, valid, limit, menu.limits("SetLoopModePara", path))


def _bad_copy(
    menu: Capabilities,
    path: Direction,
    style: Style,
    options: list[tuple[DType, Constraint]],
    c: Choices,
) -> st.Step:
    dtype, limit = c.pick(options)
    valid, most = valid_copy(c, menu, path, style, dtype, Reach(), single=True), None
    if limit.param == "blockCount":
        valid, most = (
            copy_call(path, style, menu.block, ub=0, gm=0, length=SIZE[dtype], dtype=dtype),
            menu.usable // menu.block,
        )
    return _broken(c, valid, limit, menu.limits(st.op_name(valid), path, dtype), most)


def _bad_copy_type(
    menu: Capabilities, path: Direction, style: Style, foreign: list[DType], c: Choices
) -> st.Step:
    return valid_copy(c, menu, path, style, c.pick(foreign), Reach(), single=True)


def _beyond_ub(menu: Capabilities, path: Direction, style: Style, c: Choices) -> st.Step:
    capacity, block = menu.spec.amounts["memory.ub"], menu.block
    call = partial(copy_call, path, style, block, gm=0, dtype=c.pick(menu.copy_types[style]))
    way = c.below(3 if style == "compact" else 4)
    if way == 0:
        return call(ub=c.edgy(capacity, (1 << 64) - 1, menu.unit), length=block)
    ub = c.edgy(0, menu.usable - menu.unit, menu.unit)
    past = capacity - ub + c.edgy(block, capacity, block)
    if way == 3:
        return call(ub=ub, length=block, count=2, ub_gap=past // block - 2)
    return call(ub=ub, length=-(-past // (way * block)) * block, count=way)


def _bad_pair(op: str, pairs: list[tuple[int, int]], c: Choices) -> st.Step:
    start, end = c.pick(pairs)
    if op == "SetCtrlSpr":
        return st.SetCtrlSpr(start, end, c.below(2))
    return st.GetCtrlSpr(start, end) if op == "GetCtrlSpr" else st.ResetCtrlSpr(start, end)


def _bad_pairs(menu: Capabilities, op: str) -> dict[str, list[tuple[int, int]]]:
    layout = layout_of(menu.spec)
    kinds = {"malformed": malformed_pairs(layout.width, list(layout.whole))}
    if op != "GetCtrlSpr":
        every = [(a, b) for a in range(layout.width) for b in range(a, layout.width)]
        kinds["partial"] = sorted(layout.partial)
        kinds["any"] = [p for p in every if p not in layout.whole and p not in layout.partial]
        kinds["near"] = [
            (a, b)
            for a, b in kinds["any"]
            if a == b or any(abs(a - start) + abs(b - end) <= 2 for start, end in layout.whole)
        ]
    return kinds


def _oversize(field: FieldRule, c: Choices) -> st.Step:
    """The bits just above a wide field stay clear, so no reading makes a reserved code of it."""
    spare = field.width + 3 * (field.width > 1)
    excess = c.pick((1 << field.width, 1 << c.edgy(spare, 62), -(1 << c.edgy(spare, 63))))
    return st.SetCtrlSpr(*field.bits, excess + c.pick(list(field.codes)))


def _bad_setter(setter: Callable[[DType], st.Step], foreign: list[DType], c: Choices) -> st.Step:
    return setter(c.pick(foreign))


def _bad_enumerator(menu: Capabilities, op: str, codes: list[int], c: Choices) -> st.Step:
    wanted = c.edgy(codes[0], codes[-1])
    code = next(code for code in codes if code >= wanted)
    if op == "ResetLoopModePara":
        return st.ResetLoopModePara(code)
    return st.SetLoopModePara(
        code, 2, 1 + c.below(2), *[menu.unit * (1 + c.below(4)) for _ in range(4)]
    )


def _may_have_one_field(menu: Capabilities) -> bool:
    return menu.hello.product in menu.spec.points["open.a2-a3"].products


def _set_one_of(fields: list[FieldRule], c: Choices) -> st.Step:
    field = c.pick(fields)
    return st.SetCtrlSpr(*field.bits, c.pick(list(field.codes)))


def _lacking(menu: Capabilities, op: str, c: Choices) -> st.Step:
    if op == "SetCtrlSpr":
        spared = FLOAT_SATURATION if _may_have_one_field(menu) else None
        return _set_one_of([field for field in menu.fields if field.id != spared], c)
    path = c.pick(menu.paths or list(PATHS))
    return (
        loop_setting(c, menu, path, "near")
        if op == "SetLoopModePara"
        else st.ResetLoopModePara(path)
    )
