"""Aims at where an optimised device goes wrong: related fields, large sizes and long programs."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from operator import methodcaller as move

from ascert.fuzz import history, refusals
from ascert.fuzz.capabilities import Capabilities
from ascert.fuzz.generator import Aim, Move, ProgramGenerator
from ascert.fuzz.invalid import invalid_calls_of
from ascert.fuzz.layouts import solved_copy
from ascert.fuzz.offers import accumulate
from ascert.fuzz.valid import moves_by_op
from ascert.spec import fields
from ascert.spec import steps as st
from ascert.spec.paths import PATHS

_MANY_ELEMENTS = 1 << 16  # past 255 vectors of any type
_MANY_BLOCKS = 1 << 11
_SOLVED_TURNS = 12


def corner_aims(caps: Capabilities) -> list[Aim]:
    return [*_solved_aims(caps), *_large_compute_aims(caps), *_long_aims(caps)]


def _solved_aims(caps: Capabilities) -> Iterator[Aim]:
    """There are many relations to solve for, so each of these comes up several times a round."""
    for path, style in product(caps.paths, caps.styles):
        features: dict[str, list[Move]] = {"plain": [], "other": []}
        if PATHS[path].takes_atomics and (switch_on := _atomics_on(caps)):
            features["other"] = switch_on
        elif PATHS[path].pads and "SetPadValue" in caps.ops and caps.pad_types:
            features["other"] = [move("set_pad_value")]
        solved = partial(solved_copy, path=path, style=style)
        for (feature, first), number in product(features.items(), range(_SOLVED_TURNS)):
            name = f"solved/{path}/{style}/{feature}/{number}"
            if number:
                yield Aim(name, [*first, solved, solved])
            else:
                yield Aim(name, [*first, partial(solved, large=True)], True)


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


def _any_switches(caps: Capabilities) -> list[Move]:
    """Moves that put any code in each of the one-bit fields."""
    switches = [field for field in caps.fields if field.width == 1 and "SetCtrlSpr" in caps.ops]
    return [move("set_field", field.id) for field in switches]


def _large_compute_aims(caps: Capabilities) -> Iterator[Aim]:
    """Each feature also past a power of two of elements, with a ragged tail."""
    large: dict[str, list[Move]] = {}
    for dst in dict.fromkeys(kind[1] for kind in caps.casts):
        casts = [move("cast", kind, _MANY_ELEMENTS) for kind in caps.casts if kind[1] == dst]
        large[f"cast/{dst}"] = [partial(_one_of, casts)]
    for op in dict.fromkeys(op for op, _ in caps.elementwise):
        kinds = [kind for kind in caps.elementwise if kind[0] == op]
        large[op] = [partial(_one_of, [move("elementwise", k, _MANY_ELEMENTS) for k in kinds])]
    for a, b in caps.matrices:
        large[f"mmad/{a}/{b}"] = [move("mmad", (a, b), True)]
    if switch_on := _atomics_on(caps):
        for path in (path for path in caps.paths if PATHS[path].takes_atomics and caps.styles):
            large[f"atomic/{path}"] = [*switch_on, partial(accumulate, path, most=_MANY_ELEMENTS)]
        if "CopyOut" in caps.ops and caps.has_memory:
            large["atomic/copy-out"] = [*switch_on, move("copy_out", _MANY_BLOCKS)]
    for name, moves in large.items():
        yield Aim(f"large/{name}", [*_any_switches(caps), *moves], True)


def _long_aims(caps: Capabilities) -> Iterator[Aim]:
    """A state is set once and used many times, or is changed for each use."""
    by_op, get = moves_by_op(caps), move("get_all")
    # What comes first, and then what is repeated.
    runs: dict[str, tuple[list[Move], list[Move]]] = {}
    for path in caps.paths if caps.styles else ():
        copy = move("copy", path)
        features = {"plain": list[Move]()}
        if "SetLoopModePara" in by_op:
            features["loop"] = [move("set_loop", path, "near")]
        if PATHS[path].takes_atomics and _atomics_on(caps):
            features["atomic"] = _atomics_on(caps)[-1:]
        if PATHS[path].pads and "SetPadValue" in by_op:
            features["pad"] = [move("set_pad_value")]
        for feature, switch_on in features.items():
            runs[f"{path}/{feature}/kept"] = switch_on, [copy]
            if switch_on and (feature != "loop" or "ResetLoopModePara" in by_op):
                runs[f"{path}/{feature}/changed"] = [], [*switch_on, copy]
    if "SetCtrlSpr" in by_op:
        runs["ctrl"] = [], [move("set_field"), get]
    for family, kinds in (
        ("cast", caps.casts),
        ("elementwise", caps.elementwise),
        ("mmad", caps.matrices),
    ):
        if kinds:
            runs[family] = _any_switches(caps), [move(family)]
    for name, (first, repeated) in runs.items():
        yield Aim(f"long/{name}", [*first, partial(history.over_and_over, repeated)], True)
    if caps.hello.checks and not caps.hello.aborts:
        again = [
            partial(history.over_and_over, [partial(refusals.send, call)])
            for call in invalid_calls_of(caps)
        ]
        if again:
            yield Aim("long/refusals", [partial(_one_of, again)], True)
