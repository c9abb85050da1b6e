"""Each piece of state persists, is replaced, is reset, and is left alone by every other call."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from msgspec.structs import replace

from ascert.conformance.cases.builder import AWAY_FROM_DEFAULTS, CaseBuilder
from ascert.conformance.programs.arithmetic_operands import elementwise_steps
from ascert.conformance.programs.bit_patterns import bits_of, repeating
from ascert.conformance.programs.calls import STYLES, cast_call, loop_call, one_loop
from ascert.conformance.programs.ctrl_calls import SETTERS, field_slug, non_default_code
from ascert.conformance.programs.script import LoopCall, Script
from ascert.spec import steps as st
from ascert.spec.dtypes import DType
from ascert.spec.fields import ATOMIC_TYPE, HIFLOAT8
from ascert.spec.paths import INBOUND, PATHS, Direction

Action = Callable[[Script], object]
_PAD = st.SetPadValue("float", 0xC1C2C3C4)
_ONES = repeating([1], "float")


def add_cases(builder: CaseBuilder) -> None:
    for slug, direction in builder.slugs.items():
        _loop_histories(builder, f"loop/{slug}/state", direction)
        _loop_lifetime(builder, f"loop/{slug}/state", direction)
    _pad_lifetime(builder)
    for name, area, action in _other_calls(builder):
        _left_alone(builder, name, area, action)


def _other_calls(builder: CaseBuilder) -> Iterator[tuple[str, str, Action]]:
    """Every kind of call, valid or not, with the area whose profile has it. Copies are of float."""

    def plain(*steps: st.Step) -> Action:
        return lambda s: s.add(*steps)

    def set_and_reset(direction: Direction, s: Script) -> None:
        s.reset_loop(direction)
        s.loop(builder.small_loop(direction, 3, 1))
        s.reset_loop(direction)

    far = {"ub": 64 * builder.unit, "gm": 256 * builder.unit, "dtype": "float"}
    yield "InitSocState", "loop", Script.init
    yield "SetPadValue", "loop", plain(st.SetPadValue("float", 0x01020304))
    for slug, direction in builder.slugs.items():
        yield f"loop-{slug}", "loop", partial(set_and_reset, direction)
        for style in STYLES:
            copy = builder.copy(direction, style, length=builder.block - 4, **far)
            yield f"{style}-{slug}", "loop", plain(copy)
        yield f"empty-{slug}", "loop", plain(builder.copy(direction, count=0, **far))
        unaligned = builder.copy(direction, length=4, isPad=True, **far | {"ub": 4})
        yield f"refused-{slug}", "loop", plain(unaligned)
    padded = builder.copy(INBOUND, length=4, isPad=True, paddingValue=7, **far)
    yield "padded", "loop", plain(padded)
    for key, field in builder.spec.fields.items():
        name = field_slug(key)
        yield f"set-{name}", "ctrl", plain(st.SetCtrlSpr(*field.bits, non_default_code(field)))
        if key != HIFLOAT8:
            yield f"reset-{name}", "ctrl", plain(st.ResetCtrlSpr(*field.bits))
    yield "refused-SetCtrlSpr", "ctrl", plain(st.SetCtrlSpr(0, 0, 1))
    steps: list[st.Step] = [setter("float") for setter in SETTERS.values()]
    steps += [
        st.GetCtrlSpr(*builder.spec.fields[ATOMIC_TYPE].bits),
        st.DisableDmaAtomic(),
        st.DataCacheCleanAndInvalid(),
        st.CopyOut("L0C", "float", 256 * builder.unit, _ONES(builder.block).hex()),
        cast_call("float", "half", "RINT", "NO_SAT", bits_of([1], "float")),
    ]
    for op in st.ops_in("elementwise", builder.extensions):
        if dtypes := builder.spec.dtypes(op.name):
            dtype: DType = "float" if "float" in dtypes else dtypes[0]
            steps += elementwise_steps(op, dtype, *[bits_of([1], dtype) for _ in op.operands])
    steps.append(st.Mmad("fp8_e4m3fn_t", "fp8_e4m3fn_t", 1, 1, 1, "08", "08"))
    for step in steps:
        yield st.op_name(step), "ctrl", plain(step)


def _left_alone(builder: CaseBuilder, name: str, area: str, action: Action) -> None:
    """Checks that the action leaves CTRL, loop settings, the pad value and memory alone.

    A case that mixes the two APIs is in the area `state`, which only the full profile has.
    """
    ctrl_area = "ctrl" if area == "ctrl" else "state"
    for among, away in AWAY_FROM_DEFAULTS.items():
        if s := builder.case(f"{ctrl_area}/ctrl-after/{name}/{among}", "ctrl.set"):
            s.set_all(away)
            action(s)
            s.get()
    loop_area, copy_area = ("loop", "copy") if area == "loop" else ("state", "state")
    for slug, direction in builder.slugs.items():
        if s := builder.case(f"{loop_area}/loop-after/{name}/{slug}", "loop.persists"):
            s.loop(builder.small_loop(direction))
            action(s)
            s.copy_on(direction, dtype="float", reach=builder.loop_reach, old=_ONES)
    if s := builder.case(f"{copy_area}/pad-value-after/{name}", "pad.set-value"):
        s.add(_PAD)
        action(s)
        s.copy_on(INBOUND, dtype="float", length=8, leftPadding=1)
    if s := builder.case(builder.named(f"{copy_area}/memory-after/{name}"), "memory.back-door"):
        memories, size = builder.memories, 2 * builder.block
        s.add(*[st.Write(memory, 0, s.visible_bytes(size).hex()) for memory in memories])
        action(s)
        s.add(*[st.Read(memory, 0, size) for memory in memories])


def _loop_histories(builder: CaseBuilder, prefix: str, direction: Direction) -> None:
    """One copy after each short sequence of calls that set and reset loop mode."""
    reach, unit, path = builder.loop_reach, builder.unit, PATHS[direction]
    first, second = builder.small_loop(direction), one_loop(direction, 0, 3, unit, 4 * unit)
    broadcast = st.SetLoopModePara(direction, 2, 2, loop1DstStride=unit, loop2DstStride=2 * unit)
    once, never = builder.small_loop(direction, 1, 1), builder.small_loop(direction, 0, 0)
    reset = st.ResetLoopModePara(direction)
    others = [loop_call(each, 3, 2, (unit, 4 * unit), (2 * unit, 8 * unit)) for each in path.others]
    histories: dict[str, tuple[str, list[LoopCall]]] = {
        "reset": ("loop.reset", [first, reset]),
        "reset-twice": ("loop.reset", [first, reset, reset]),
        "reset-unset": ("loop.reset", [reset]),
        "reset-after-zero": ("loop.reset", [never, reset]),
        "set-after-reset": ("loop.reset", [first, reset, second]),
        "zero-strides-after-reset": ("loop.reset", [first, reset, broadcast]),
        "set-after-once": ("loop.addressing", [once, second]),
        "second-set": ("open.second-set", [first, second]),
        "second-set-same": ("open.second-set", [first, first]),
        "second-set-once": ("open.second-set", [first, once]),
        "second-set-zero": ("open.second-set", [first, never]),
        "second-set-after-zero": ("open.second-set", [never, second]),
        "second-set-then-reset": ("loop.reset", [first, second, reset]),
        "init": ("loop.init", [first, st.InitSocState()]),
        "set-after-init": ("loop.init", [first, st.InitSocState(), second]),
        "other-path-set": ("loop.paths", [*others]),
        "other-path-zero": ("loop.paths", [builder.small_loop(each, 0, 0) for each in path.others]),
        "other-path-set-before": ("loop.paths", [*others, first]),
        "other-path-set-after": ("loop.paths", [first, *others]),
        "other-path-reset": ("loop.paths", [first, *map(st.ResetLoopModePara, path.others)]),
        "both-set-one-reset": ("loop.paths", [first, *others, reset]),
    }
    for (name, (rule, calls)), style in product(histories.items(), STYLES):
        if s := builder.case(f"{prefix}/{name}/{style}", rule):
            for call in calls:
                s.loop(call)
            s.copy_on(direction, style, reach=reach)
            if not s.loops.settings(direction):  # so GM may be unaligned again
                s.copy_on(direction, style, gm=builder.gm + 1, reach=reach)


def _loop_lifetime(builder: CaseBuilder, prefix: str, direction: Direction) -> None:
    """A setting lasts over any number of copies, and is gone at the next power-on."""
    reach, unit, path = builder.loop_reach, builder.unit, PATHS[direction]
    first = builder.small_loop(direction)
    for style in STYLES:
        if s := builder.case(f"{prefix}/persists/{style}", "loop.persists"):
            s.loop(first)
            for turn, each in enumerate((style, style, *STYLES)):
                s.copy_on(direction, each, ub=builder.ub + turn * unit, gm=builder.gm + turn * unit)
            s.reset_loop(direction)
            s.copy_on(direction, style, reach=reach)
        if s := builder.case(f"{prefix}/power-on/{style}", "loop.power-on"):
            s.power_on, s.before = True, [first]
            s.copy_on(direction, style, reach=reach)
    if s := builder.case(f"{prefix}/many-copies", "loop.persists"):
        s.loop(first)
        s.add(*[builder.copy(direction, gm=2 * builder.gm, ub=8 * builder.ub)] * 300)
        s.copy_on(direction)
    returning = (each for each in builder.paths.values() if each.source == path.destination)
    back = next((each.name for each in returning if each.destination == path.source), None)
    if back and (s := builder.case(f"{prefix}/round-trip", "loop.paths")):
        s.loop_each_path()
        s.copy_on(direction)
        copy_back = replace(builder.copy(back), dst=4 * builder.gm)
        s.add(copy_back, st.Read(path.source, copy_back.dst, reach))


def _pad_lifetime(builder: CaseBuilder) -> None:
    padded = builder.copy(INBOUND, dtype="float", length=8, rightPadding=1)
    if s := builder.case("copy/pad-value/persists-and-is-replaced", "pad.set-value"):
        for value in (_PAD.paddingValue, 0, 0x7FC00001):
            s.add(st.SetPadValue("float", value))
            s.copy(padded)
            s.copy(padded)
    if s := builder.case("copy/pad-value/replaces-other-type", "pad.set-value"):
        s.add(st.SetPadValue("half", 0x1234), _PAD)
        s.copy(padded)
    if s := builder.case("copy/pad-value/set-again-after-lapse", "pad.set-value"):
        s.add(_PAD)
        s.copy(replace(padded, isPad=True, paddingValue=5))
        s.add(_PAD)
        s.copy(padded)
    if s := builder.case("copy/pad-value/power-on", "pad.first-element"):
        s.power_on, s.before = True, [_PAD]
        s.copy(replace(padded, rightPadding=0))
    if s := builder.case("copy/pad-value/own-value-does-not-linger", "pad.first-element"):
        s.copy(replace(padded, isPad=True, paddingValue=5))
        s.copy(replace(padded, rightPadding=0))
