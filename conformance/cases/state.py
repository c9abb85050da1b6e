"""Each piece of state persists, is replaced, is reset, and is left alone by every other call."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from msgspec.structs import replace

from ascert.conformance.cases.builder import PATH_SLUGS, CaseBuilder, other
from ascert.conformance.cases.ctrl import set_all
from ascert.conformance.programs.bit_patterns import hex_of
from ascert.conformance.programs.calls import STYLES, loop_call
from ascert.conformance.programs.ctrl_calls import SETTERS, non_default_code
from ascert.conformance.programs.script import Script
from ascert.spec import steps as st
from ascert.spec.fields import ATOMIC_TYPE, HIFLOAT8
from ascert.spec.paths import INBOUND, PATHS, Direction, Mem

Action = Callable[[Script], object]
_PAD = st.SetPadValue("float", 0xC1C2C3C4)


def add_cases(kit: CaseBuilder) -> None:
    for path, direction in PATH_SLUGS.items():
        _loop_lifetime(kit, f"loop/{path}/state", direction)
    _pad_lifetime(kit)
    for name, area, action in _other_calls(kit):
        _left_alone(kit, name, area, action)


def _other_calls(kit: CaseBuilder) -> Iterator[tuple[str, str, Action]]:
    """Every kind of call, valid or not, with the area whose profile has it. Copies are of float."""

    def plain(*steps: st.Step) -> Action:
        return lambda s: s.add(*steps)

    def set_and_reset(direction: Direction, s: Script) -> None:
        s.reset_loop(direction)
        s.loop(kit.small_loop(direction, 3, 1))
        s.reset_loop(direction)

    far = {"ub": 64 * kit.unit, "gm": 256 * kit.unit, "dtype": "float"}
    one = hex_of([1.0], "float")
    yield "InitSocState", "loop", Script.init
    yield "SetPadValue", "loop", plain(st.SetPadValue("float", 0x01020304))
    for path, direction in PATH_SLUGS.items():
        yield f"loop-{path}", "loop", partial(set_and_reset, direction)
        for style in STYLES:
            yield (
                f"{style}-{path}",
                "loop",
                plain(kit.copy(direction, style, length=kit.block - 4, **far)),
            )
        yield f"empty-{path}", "loop", plain(kit.copy(direction, count=0, **far))
        yield (
            f"refused-{path}",
            "loop",
            plain(kit.copy(direction, length=4, isPad=True, **far | {"ub": 4})),
        )
    yield "padded", "loop", plain(kit.copy(INBOUND, length=4, isPad=True, paddingValue=7, **far))
    for key, field in kit.spec.fields.items():
        name = key.rpartition(".")[2]
        yield f"set-{name}", "ctrl", plain(st.SetCtrlSpr(*field.bits, non_default_code(field)))
        if key != HIFLOAT8:
            yield f"reset-{name}", "ctrl", plain(st.ResetCtrlSpr(*field.bits))
    yield "refused-SetCtrlSpr", "ctrl", plain(st.SetCtrlSpr(0, 0, 1))
    for setter in SETTERS.values():
        yield setter.__name__, "ctrl", plain(setter("float"))
    for step in (
        st.GetCtrlSpr(*kit.spec.fields[ATOMIC_TYPE].bits),
        st.DisableDmaAtomic(),
        st.DataCacheCleanAndInvalid(),
        st.CopyOut("L0C", "float", 256 * kit.unit, one * (kit.block // 4)),
        st.Cast(srcType="float", dstType="half", roundMode="RINT", satMode="NO_SAT", src=one),
        st.Add("float", one, one),
        st.Sub("float", one, one),
        st.Mul("float", one, one),
        st.Mmad("fp8_e4m3fn_t", "fp8_e4m3fn_t", 1, 1, 1, "08", "08"),
    ):
        yield st.op_name(step), "ctrl", plain(step)


def _left_alone(kit: CaseBuilder, name: str, area: str, action: Action) -> None:
    """A case that mixes the two APIs is in the area `state`, which only the full profile has."""
    for among, oppose in (("defaults", False), ("opposed", True)):
        if s := kit.case(
            f"{'ctrl' if area == 'ctrl' else 'state'}/ctrl-after/{name}/{among}", "ctrl.set"
        ):
            set_all(s, oppose)
            action(s)
            s.get()

    def ones(size: int) -> bytes:
        return bytes.fromhex(hex_of([1.0], "float")) * (size // 4)

    loop_area, copy_area = ("loop", "copy") if area == "loop" else ("state", "state")
    for path, direction in PATH_SLUGS.items():
        if s := kit.case(f"{loop_area}/loop-after/{name}/{path}", "loop.persists"):
            s.loop(kit.small_loop(direction))
            action(s)
            s.copy(kit.copy(direction, dtype="float"), kit.loop_reach, old=ones)
    if s := kit.case(f"{copy_area}/pad-value-after/{name}", "pad.set-value"):
        s.add(_PAD)
        action(s)
        s.copy(kit.copy(INBOUND, dtype="float", length=8, leftPadding=1))
    if s := kit.case(f"{copy_area}/memory-after/{name}", "memory.back-door"):
        memories: tuple[Mem, ...] = ("GM", "UB")
        s.add(*[st.Write(memory, 0, s.visible_bytes(2 * kit.block).hex()) for memory in memories])
        action(s)
        s.add(*[st.Read(memory, 0, 2 * kit.block) for memory in memories])


def _loop_lifetime(kit: CaseBuilder, prefix: str, direction: Direction) -> None:
    reach, unit, opposite = kit.loop_reach, kit.unit, other(direction)
    first, second = kit.small_loop(direction), loop_call(direction, 3, 1, (unit, 0), (4 * unit, 0))
    broadcast = loop_call(direction, 2, 2, (0, 0), (unit, 2 * unit))
    if direction == INBOUND:
        broadcast = loop_call(direction, 2, 2, (unit, 2 * unit), (0, 0))
    once, never = kit.small_loop(direction, 1, 1), kit.small_loop(direction, 0, 0)
    reset, reset_opposite = st.ResetLoopModePara(direction), st.ResetLoopModePara(opposite)
    theirs = loop_call(opposite, 3, 2, (unit, 4 * unit), (2 * unit, 8 * unit))
    histories: dict[str, tuple[str, list[st.Step]]] = {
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
        "other-path-set": ("loop.paths", [theirs]),
        "other-path-zero": ("loop.paths", [kit.small_loop(opposite, 0, 0)]),
        "other-path-set-before": ("loop.paths", [theirs, first]),
        "other-path-set-after": ("loop.paths", [first, theirs]),
        "other-path-reset": ("loop.paths", [first, reset_opposite]),
        "both-set-one-reset": ("loop.paths", [first, theirs, reset]),
    }
    for (name, (rule, calls)), style in product(histories.items(), STYLES):
        smoke = style == "normal" and name in ("reset", "other-path-set", "other-path-reset")
        if s := kit.case(f"{prefix}/{name}/{style}", rule, smoke):
            for call in calls:
                if isinstance(call, st.SetLoopModePara):
                    s.loop(call)
                elif isinstance(call, st.ResetLoopModePara) and not isinstance(call.type, int):
                    s.reset_loop(call.type)
                else:
                    s.init()
            s.copy(kit.copy(direction, style), reach)
            if not s.loops.settings(direction):
                s.copy(kit.copy(direction, style, gm=kit.gm + 1), reach)  # alignment is free again
    for style in STYLES:
        if s := kit.case(f"{prefix}/persists/{style}", "loop.persists", style == "normal"):
            s.loop(first)
            for turn, each in enumerate((style, style, *STYLES)):
                s.copy(kit.copy(direction, each, ub=kit.ub + turn * unit, gm=kit.gm + turn * unit))
            s.reset_loop(direction)
            s.copy(kit.copy(direction, style), reach)
        if s := kit.case(f"{prefix}/power-on/{style}", "loop.power-on", style == "normal"):
            s.power_on, s.before = True, [first]
            s.copy(kit.copy(direction, style), reach)
    if s := kit.case(f"{prefix}/many-copies", "loop.persists"):
        s.loop(first)
        s.add(*[kit.copy(direction, gm=2 * kit.gm, ub=8 * kit.ub)] * 300)
        s.copy(kit.copy(direction))
    if s := kit.case(f"{prefix}/round-trip", "loop.paths"):
        for path in PATHS:
            s.loop(kit.small_loop(path))
        s.copy(kit.copy(direction))
        back = replace(kit.copy(opposite), dst=4 * kit.gm)
        s.add(back, st.Read("GM" if direction == INBOUND else "UB", back.dst, reach))


def _pad_lifetime(kit: CaseBuilder) -> None:
    padded = kit.copy(INBOUND, dtype="float", length=8, rightPadding=1)
    if s := kit.case("copy/pad-value/persists-and-is-replaced", "pad.set-value"):
        for value in (_PAD.paddingValue, 0, 0x7FC00001):
            s.add(st.SetPadValue("float", value))
            s.copy(padded)
            s.copy(padded)
    if s := kit.case("copy/pad-value/replaces-other-type", "pad.set-value"):
        s.add(st.SetPadValue("half", 0x1234), _PAD)
        s.copy(padded)
    if s := kit.case("copy/pad-value/set-again-after-lapse", "pad.set-value"):
        s.add(_PAD)
        s.copy(replace(padded, isPad=True, paddingValue=5))
        s.add(_PAD)
        s.copy(padded)
    if s := kit.case("copy/pad-value/power-on", "pad.first-element"):
        s.power_on, s.before = True, [_PAD]
        s.copy(replace(padded, rightPadding=0))
    if s := kit.case("copy/pad-value/own-value-does-not-linger", "pad.first-element"):
        s.copy(replace(padded, isPad=True, paddingValue=5))
        s.copy(replace(padded, rightPadding=0))
