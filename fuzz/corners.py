"""Aims for the bugs of optimised devices: relations between fields, history, values and size."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from operator import methodcaller as move

from ascert.conformance.programs.calls import Style
from ascert.conformance.programs.choices import SeededChoices
from ascert.fuzz import history, refusals, runs
from ascert.fuzz.actions import Action
from ascert.fuzz.capabilities import Capabilities
from ascert.fuzz.generator import Aim, Move, ProgramGenerator
from ascert.fuzz.invalid import invalid_calls_of
from ascert.fuzz.layouts import solved_copy
from ascert.fuzz.offers import offer, store_pairs
from ascert.fuzz.operands import PATTERNS
from ascert.fuzz.transfers import pad_bits
from ascert.fuzz.valid import moves_by_op
from ascert.spec import fields
from ascert.spec import steps as st
from ascert.spec.paths import PATHS, Direction

_MANY_ELEMENTS = 1 << 16  # past 255 vectors of any type
_MANY_BLOCKS = 1 << 11
_PATTERN_ELEMENTS = 300
_SOLVED_TURNS = 8
_LARGE_TURNS = 3  # how many of those turns make a large copy


def corner_aims(caps: Capabilities) -> list[Aim]:
    kinds = _solved_aims, _history_aims, _pattern_aims, _large_compute_aims, _long_aims
    return [aim for aims_of in kinds for aim in aims_of(caps)]


def _solved_aims(caps: Capabilities) -> Iterator[Aim]:
    """Aims for `solved_copy`.

    It picks among many relations, so each aim is listed several times.
    """
    for path, style in product(caps.paths, caps.styles):
        features = {key: first for key, first in _features(caps, path).items() if key != "loop"}
        solved = partial(solved_copy, path=path, style=style)
        for (feature, first), number in product(features.items(), range(_SOLVED_TURNS)):
            name = f"solved/{path}/{style}/{feature}/{number}"
            if number >= _LARGE_TURNS:
                yield Aim(name, [*first, solved, solved, solved])
            else:
                yield Aim(name, [*first, partial(solved, large=True)], True)


def _history_aims(caps: Capabilities) -> Iterator[Aim]:
    """Aims that repeat each kind of call with one thing changed, for each thing in turn."""
    calls: dict[str, list[Move]] = {}
    for path, style in product(caps.paths, caps.styles):
        for feature, first in _features(caps, path).items():
            calls[f"{path}/{style}/{feature}"] = [*first, partial(_copy_using_all, path, style)]
    for family, kinds in _computations(caps).items():
        for number in range(4 if kinds else 0):
            calls[f"{family}/{number}"] = [move("set_switches"), move(family)]
    for name, moves in calls.items():
        yield Aim(f"revisit/{name}", [*moves, partial(history.revisit, thoroughly=True)], True)
    if caps.styles:
        yield from (Aim(f"same-memory/{n}", [runs.same_memory] * 2) for n in range(4))
        yield from (Aim(f"left-behind/{n}", [_plain_copies]) for n in range(8))
    if caps.paths and caps.ops >= {"SetLoopModePara", "ResetLoopModePara"}:
        yield from (Aim(f"set-then-variant/{n}", [runs.set_then_variant]) for n in range(4))
    if caps.hello.checks and not caps.hello.aborts:
        by_op = defaultdict(list)
        for call in invalid_calls_of(caps):
            if not call.contested:
                by_op[st.op_name(call.make(SeededChoices(0)))].append(call)
        for op, invalid in by_op.items():
            yield Aim(f"refusals/{op}", [partial(runs.refusals_running, invalid)] * 3)


def _pattern_aims(caps: Capabilities) -> Iterator[Aim]:
    """Each pattern of lanes for each computation, and for stores with and without atomics."""
    for op, dtype in caps.elementwise:
        each = [move("elementwise", (op, dtype), _PATTERN_ELEMENTS, name) for name in PATTERNS]
        yield Aim(f"patterns/{op}/{dtype}", [move("set_switches"), *each])
    for path in caps.paths if caps.styles and caps.atomic_types else ():
        if PATHS[path].takes_atomics:
            stores = [partial(store_pairs, path, pattern=name) for name in PATTERNS]
            for number, first in enumerate([[], _atomics_on(caps)] * len(caps.atomic_types)):
                yield Aim(f"patterns/{path}/{number}", [*first, *stores])


def _plain_copies(generator: ProgramGenerator) -> None:
    """Copies each type without setting a mode, to show state left over from the last program."""
    caps, style = generator.caps, generator.caps.styles[0]
    path = generator.choices.pick(
        [p for p in caps.paths if PATHS[p].has_default_fill] or caps.paths
    )
    for dtype in caps.copy_types[style]:
        offer(generator, Action(caps.copy(path, style, dtype, 8)))


def _copy_using_all(path: Direction, style: Style, generator: ProgramGenerator) -> None:
    """A small copy on which every field has an effect, and whose length suits every type."""
    caps, choices = generator.caps, generator.choices
    dtype = generator.atomic_type or generator.pad_type or choices.pick(caps.copy_types[style])
    if dtype in caps.copy_types[style]:
        given = {name: choices.below(3) for name in ("ub_gap", "leftPadding", "rightPadding")}
        given |= {"count": 2, "gm_gap": 8 * choices.below(3), "isPad": not generator.pad_type}
        given["paddingValue"] = pad_bits(choices, caps, dtype) % 256
        offer(generator, Action(caps.copy(path, style, dtype, 8 * (1 + choices.below(3)), **given)))


def _features(caps: Capabilities, path: Direction) -> dict[str, list[Move]]:
    """The states that a copy on this path can depend on, each with the moves that set it."""
    features = {"plain": list[Move]()}
    if "SetLoopModePara" in caps.ops:
        features["loop"] = [move("set_loop", path, "near")]
    if PATHS[path].takes_atomics and (switch_on := _atomics_on(caps)):
        features["atomic"] = switch_on
    if PATHS[path].pads and "SetPadValue" in caps.ops and caps.pad_types:
        features["pad"] = [move("set_pad_value")]
    return features


def _computations(caps: Capabilities) -> dict[str, object]:
    """The name of the generator's method for each kind of computation, and the types it can use."""
    return {"cast": caps.casts, "elementwise": caps.elementwise, "mmad": caps.matrices}


def _atomics_on(caps: Capabilities) -> list[Move]:
    """Moves that choose a type and a function. Empty if the device has no atomics."""
    by_op = moves_by_op(caps)
    setters = [by_op[op.name] for op in st.ops_in("atomic-setter") if op.name in by_op]
    if "SetCtrlSpr" in by_op:
        codes = map(caps.spec.fields[fields.ATOMIC_TYPE].code_of, caps.atomic_types)
        enable = [move("set_field", fields.ATOMIC_TYPE, code) for code in codes]
        deciding = [move("set_field", key) for key in (fields.ATOMIC_OP, fields.FLOAT_SATURATION)]
        return [*deciding, partial(_one_of, [*setters, *enable])] if enable else []
    return [partial(_one_of, setters)] if setters else []


def _one_of(moves: Sequence[Move], generator: ProgramGenerator) -> None:
    generator.choices.pick(moves)(generator)


def _large_compute_aims(caps: Capabilities) -> Iterator[Aim]:
    """Aims that compute on just over a power of two of elements, which leaves a partial tail."""
    large: dict[str, list[Move]] = {}
    for dst in dict.fromkeys(kind[1] for kind in caps.casts):
        casts = [move("cast", kind, _MANY_ELEMENTS) for kind in caps.casts if kind[1] == dst]
        large[f"cast/{dst}"] = [partial(_one_of, casts), history.in_other_mode]
    for op in dict.fromkeys(op for op, _ in caps.elementwise):
        kinds = [kind for kind in caps.elementwise if kind[0] == op]
        large[op] = [
            partial(_one_of, [move("elementwise", k, _MANY_ELEMENTS) for k in kinds]),
            history.in_other_mode,
        ]
    for a, b in caps.matrices:
        large[f"mmad/{a}/{b}"] = [move("mmad", (a, b), True), history.in_other_mode] * 4
    if switch_on := _atomics_on(caps):
        for path in (path for path in caps.paths if PATHS[path].takes_atomics and caps.styles):
            large[f"atomic/{path}"] = [*switch_on, partial(store_pairs, path, most=_MANY_ELEMENTS)]
        if "CopyOut" in caps.ops and caps.has_memory:
            large["atomic/copy-out"] = [*switch_on, move("copy_out", _MANY_BLOCKS)]
    for name, moves in large.items():
        yield Aim(f"large/{name}", [move("set_switches"), *moves], True)


def _long_aims(caps: Capabilities) -> Iterator[Aim]:
    """Aims that repeat a call many times, under one setting or under a new one each time."""
    by_op, get = moves_by_op(caps), move("get_all")
    # What comes first, and then what is repeated.
    plans: dict[str, tuple[list[Move], list[Move]]] = {}
    for path in caps.paths if caps.styles else ():
        copy = move("copy", path)
        for feature, switch_on in _features(caps, path).items():
            plans[f"{path}/{feature}/kept"] = switch_on, [copy]
            if switch_on and (feature != "loop" or "ResetLoopModePara" in by_op):
                plans[f"{path}/{feature}/changed"] = [], [*switch_on, copy]
    if "SetCtrlSpr" in by_op:
        plans["ctrl"] = [], [move("set_field"), get]
        # Every call that can write CTRL, in any order, so that each ordered triple comes up.
        writers = ["SetCtrlSpr", "ResetCtrlSpr", "InitSocState", "DisableDmaAtomic"]
        writers += [op.name for op in st.ops_in("atomic-setter")]
        any_write = partial(_one_of, [by_op[op] for op in writers if op in by_op])
        plans |= {f"ctrl-writers/{number}": ([], [any_write, get] * 2) for number in range(4)}
    for family, kinds in _computations(caps).items():
        if kinds:
            plans[family] = [move("set_switches")], [move(family)]
    for name, (first, repeated) in plans.items():
        yield Aim(f"long/{name}", [*first, partial(runs.over_and_over, repeated)], True)
    if caps.hello.checks and not caps.hello.aborts:
        again = [
            partial(runs.over_and_over, [partial(refusals.send, call)])
            for call in invalid_calls_of(caps)
        ]
        if again:
            yield Aim("long/refusals", [partial(_one_of, again)], True)
