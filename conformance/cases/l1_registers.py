"""The three paths keep their loop settings apart, whatever is called on another."""

from itertools import permutations, product

from msgspec.structs import replace

from ascert.conformance.cases.builder import CaseBuilder, CaseScript
from ascert.conformance.programs.arithmetic_operands import modest_values
from ascert.conformance.programs.calls import STYLES, loop_call
from ascert.conformance.programs.choices import SeededChoices
from ascert.conformance.programs.histories import Kind, loop_writers
from ascert.conformance.programs.script import LoopCall
from ascert.conformance.programs.walker import Walker
from ascert.model.features.l1 import ALIASING_CODES
from ascert.spec import steps as st
from ascert.spec.paths import INTO_L1, PATHS, Direction

_PREFIX, _APART = f"loop/{PATHS[INTO_L1].slug}", "l1.own-registers"
_SIZES = ((2, 4), (3, 2), (4, 3))  # by the path's code


def add_cases(builder: CaseBuilder) -> None:
    _in_each_order(builder)
    _extreme_settings(builder)
    _bad_enumerators(builder)
    _pairs(builder)
    _retried(builder)
    _staged_calls(builder)


def _own_setting(builder: CaseBuilder, path: Direction) -> st.SetLoopModePara:
    """A loop setting that differs in every field from those of the other paths."""
    code, unit = PATHS[path].code, builder.unit
    inner, outer = _SIZES[code]
    ub, gm = (1 + code) * unit, (3 - code) * unit + code
    return loop_call(path, inner, outer, (ub, inner * ub + unit), (gm, inner * gm + 3))


def _copy_on_all(s: CaseScript, turn: int) -> None:
    for number, path in enumerate(s.builder.paths):
        s.copy_on(path, STYLES[(turn + number) % len(STYLES)], reach=4 * s.builder.unit)


def _in_each_order(builder: CaseBuilder) -> None:
    """Turns loop mode on and off path by path, and copies on all three paths after each call."""
    for turn, order in enumerate(permutations(builder.paths)):
        name = "-then-".join(PATHS[path].slug for path in order[:2])
        if s := builder.case(f"{_PREFIX}/apart/{name}", _APART):
            settings = [_own_setting(builder, path) for path in order]
            calls: list[LoopCall] = [*settings, *map(st.ResetLoopModePara, order[:2])]
            for call in calls:
                s.loop(call)
                _copy_on_all(s, turn + len(s.steps))


def _extreme_settings(builder: CaseBuilder) -> None:
    """Sizes of 0, and fields that are all ones, which would spill into a neighbouring register."""
    gm, ub = builder.highest("loop.gm-stride.range"), builder.highest("loop.ub-stride.range")
    size, ub = builder.highest("loop.size.range"), ub - ub % builder.unit
    for path, kind in product(builder.paths, ("zero", "widest")):
        if s := builder.case(f"{_PREFIX}/apart/{kind}-on-{PATHS[path].slug}", _APART):
            extreme = st.SetLoopModePara(path)
            if kind == "widest":
                outer = builder.highest("l1.loop2-size.range") if path == INTO_L1 else size
                extreme = loop_call(path, size, outer, (ub, ub), (gm, gm))
            watched = PATHS[path].others if path == INTO_L1 else [INTO_L1]
            for each in watched:
                s.loop(_own_setting(builder, each))
            s.loop(extreme)
            for each in watched:
                s.copy_on(each)
    for path in PATHS[INTO_L1].others:  # a device may skip a Set that looks like the last
        if s := builder.case(f"{_PREFIX}/apart/same-as-{PATHS[path].slug}", _APART):
            strides = 2 * builder.unit, 6 * builder.unit
            for order in permutations((path, INTO_L1)):
                for each in order:
                    s.loop(loop_call(each, 2, 2, strides, strides))
                for each in order:
                    s.copy_on(each)
                    s.reset_loop(each)


def _bad_enumerators(builder: CaseBuilder) -> None:
    setting = builder.small_loop(INTO_L1)
    for code in ALIASING_CODES:
        if s := builder.case(f"{_PREFIX}/bad-type/set/{code}", "l1.path"):
            s.invalid(replace(setting, type=code), setting)
            s.copy_on(INTO_L1, reach=builder.loop_reach)
        if s := builder.case(f"{_PREFIX}/bad-type/reset/{code}", "l1.path"):
            s.loop(setting)
            s.invalid(st.ResetLoopModePara(code), st.ResetLoopModePara(INTO_L1))
            s.copy_on(INTO_L1)


def _pairs(builder: CaseBuilder) -> None:
    """Two calls that write a loop setting, and a copy. One of the three is on the path into L1."""
    for use, first in product(builder.paths, loop_writers(builder.extensions)):
        seconds = [
            x for x in loop_writers(builder.extensions) if INTO_L1 in (use, first.path, x.path)
        ]
        name = f"{_PREFIX}/pairs/{first.slug}/before-{PATHS[use].slug}"
        if s := builder.case(name, _APART):
            walker = Walker(s, SeededChoices(s.id), [])
            for second in seconds:
                walker.call(first, observed=False)
                walker.call(second, observed=False)
                walker.call(Kind("DataCopyPad", use))


def _retried(builder: CaseBuilder) -> None:
    """Repeats a refused call, since a device may remember it as checked before it refuses it."""
    setting, copy = builder.small_loop(INTO_L1), builder.copy(INTO_L1)
    if s := builder.case(f"{_PREFIX}/refusals/retried", "call.refusal-changes-nothing"):
        for fields in ({"loop1DstStride": builder.unit + 8}, {"loop2SrcStride": 1 << 41}):
            s.add(*[replace(setting, **fields)] * 2)
            s.copy_on(INTO_L1, reach=builder.loop_reach)
        s.add(*[replace(copy, dst=builder.capacity)] * 2)


def _staged_calls(builder: CaseBuilder) -> None:
    """An adapter may stage CopyOut's data in L1, but must not use the program's loop setting."""
    if s := builder.case("state/copy-out-under-loop/out-to-l1", "loop.copies-only"):
        s.loop(builder.small_loop(INTO_L1))
        data = modest_values(s.id, "float", 2 * builder.block).hex()
        s.copy_out(st.CopyOut("L0C", "float", builder.gm, data), builder.loop_reach)
        s.copy_on(INTO_L1)
