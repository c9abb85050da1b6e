"""Whole programs: random moves around one that aims at a coverage bin."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import product
from operator import methodcaller
from typing import Any, NamedTuple

from ascert.conformance.programs.ctrl_calls import SETTERS, non_default_code
from ascert.fuzz.capabilities import Capabilities
from ascert.fuzz.choices import Choices, SeededChoices
from ascert.fuzz.contested import contested_calls
from ascert.fuzz.generator import ProgramGenerator
from ascert.fuzz.invalid import breaches
from ascert.fuzz.transfers import LOOP_KINDS
from ascert.spec import steps as st
from ascert.spec.dtypes import is_integer
from ascert.spec.fields import (
    ATOMIC_OP,
    ATOMIC_TYPE,
    CAST_SATURATION,
    FLOAT_SATURATION,
    GLOBAL,
    HIFLOAT8,
    INTEGER_SATURATION,
    NAN_SATURATION,
)
from ascert.spec.paths import INBOUND, OUTBOUND

Move = Callable[[ProgramGenerator], None]
_AIMED_ELEMENTS = 160
_MOVES_AROUND = 5


class Bin(NamedTuple):
    """A rule by boundary, direction, type and CTRL state, and the moves that reach it."""

    name: str
    moves: tuple[Move, ...]


@lru_cache(maxsize=8)
def moves(menu: Capabilities) -> list[Move]:
    """What the device can be asked to do at any point, repeated by weight."""
    ops, checks, paths = menu.ops, menu.hello.checks, bool(menu.paths)
    weighted: list[tuple[object, int, Move]] = [
        ("GetCtrlSpr" in ops, 3, ProgramGenerator.get),
        ("SetCtrlSpr" in ops, 10, ProgramGenerator.set_field),
        (menu.styles, 8, ProgramGenerator.copy),
        ("SetLoopModePara" in ops and paths, 6, ProgramGenerator.set_loop),
        ("ResetLoopModePara" in ops and paths, 2, ProgramGenerator.reset_loop),
        (
            ops >= {"SetLoopModePara", "ResetLoopModePara"} and paths,
            2,
            ProgramGenerator.set_and_reset_loop,
        ),
        ("ResetCtrlSpr" in ops, 3, ProgramGenerator.reset_field),
        ("InitSocState" in ops, 2, ProgramGenerator.init),
        ("SetPadValue" in ops and menu.pad_types, 2, ProgramGenerator.set_pad_value),
        ("DisableDmaAtomic" in ops, 2, ProgramGenerator.disable_atomic),
        ("DataCacheCleanAndInvalid" in ops, 1, ProgramGenerator.flush),
        ("CopyOut" in ops and menu.has_memory, 1, ProgramGenerator.copy_out),
        (menu.casts, 2, ProgramGenerator.cast),
        (menu.arithmetic, 1, ProgramGenerator.arithmetic),
        (menu.matrices, 1, ProgramGenerator.mmad),
        ("SetCtrlSpr" in ops and checks, 1, ProgramGenerator.reserved_code),
        (checks and breaches(menu), 1 if menu.hello.aborts else 3, _any_breach),
        (checks and contested_calls(menu), 1, _any_contested_call),
    ]
    for name, setter in SETTERS.items():
        weighted.append(
            (setter.__name__ in ops and menu.atomic_types, 1, _move("set_atomic", name))
        )
    return [move for available, weight, move in weighted if available for _ in range(weight)]


@lru_cache(maxsize=8)
def bins(menu: Capabilities) -> list[Bin]:
    """In a fixed, shuffled order, so that a short campaign reaches every area."""
    found = [*_transfer_bins(menu), *_compute_bins(menu), *_restore_bins(menu)]
    if menu.hello.checks:
        ways = [*breaches(menu), *contested_calls(menu)]
        found += [Bin(f"{b.rule}/{b.label}", (_move("breach", b),)) for b in ways]
    for field in menu.fields if "SetCtrlSpr" in menu.ops else ():
        found += [
            Bin(
                f"{field.id}/{code}", (_move("set_field", field.id, code), ProgramGenerator.get_all)
            )
            for code in field.codes
        ]
    return sorted(found, key=lambda each: SeededChoices(each.name).data(8))


def program(menu: Capabilities, c: Choices, aim: Bin | None = None) -> list[st.Step]:
    author, options = ProgramGenerator(menu, c), moves(menu)
    for part in (None, aim, None):
        if part:
            for move in part.moves:
                move(author)
        elif options:
            for _ in range(c.below(_MOVES_AROUND + 1) + (aim is None)):
                c.pick(options)(author)
    return author.finish()


def numbered_program(menu: Capabilities, seed: int, number: int) -> list[st.Step]:
    """Depends only on the seed, the number, the spec and the device's hello."""
    every = bins(menu)
    return program(
        menu, SeededChoices((seed, number)), every[number % len(every)] if every else None
    )


def _move(name: str, *arguments: Any) -> Move:
    return methodcaller(name, *arguments)


def _any_breach(author: ProgramGenerator) -> None:
    author.breach(author.c.pick(breaches(author.menu)))


def _any_contested_call(author: ProgramGenerator) -> None:
    author.breach(author.c.pick(contested_calls(author.menu)))


def _states(menu: Capabilities, *field_ids: str) -> Iterator[tuple[str, tuple[Move, ...]]]:
    if "SetCtrlSpr" not in menu.ops:
        yield "", ()
        return
    for codes in product(*(menu.spec.fields[key].codes for key in field_ids)):
        settings = tuple(_move("set_field", *pair) for pair in zip(field_ids, codes, strict=True))
        yield "".join(map(str, codes)), settings


def _transfer_bins(menu: Capabilities) -> Iterator[Bin]:
    has_loops = "SetLoopModePara" in menu.ops
    for path, style in product(menu.paths, menu.styles):
        copy = _move("copy", path, style)
        for dtype in menu.copy_types[style]:
            typed = _move("copy", path, style, dtype)
            padded = path == INBOUND and style == "normal" and "SetPadValue" in menu.ops
            yield Bin(f"copy/{path}/{style}/{dtype}", (typed,))
            if padded:
                yield Bin(
                    f"pad.set-value/{dtype}", (_move("set_pad_value", dtype), typed, typed) * 2
                )
        for number, kind in enumerate([*LOOP_KINDS, "far", "far"] * has_loops):
            yield Bin(
                f"loop/{path}/{style}/{kind}/{number}", (_move("set_loop", path, kind), copy, copy)
            )
        yield Bin(f"copy/{path}/{style}/many-blocks", (_move("copy_many_blocks", path, style),))
        if has_loops and menu.hello.checks and "ResetLoopModePara" in menu.ops:
            yield Bin(f"memory.ub/{path}/{style}/loop", (_move("loop_out_of_ub", path),))
        if has_loops and style == menu.styles[0]:
            yield Bin(f"loop/{path}/longest", (_move("set_loop", path, "longest"), copy))
    if OUTBOUND not in menu.paths or not menu.styles or "SetCtrlSpr" not in menu.ops:
        return
    store = _move("copy", OUTBOUND)
    ways = {"ub": (store,), "loop": (_move("set_loop", OUTBOUND, "near"), store) * has_loops}
    ways["copy-out"] = (ProgramGenerator.copy_out,) * ("CopyOut" in menu.ops)
    field = menu.spec.fields[ATOMIC_TYPE]
    for dtype, (name, way) in product(menu.atomic_types, ways.items()):
        for state, settings in _states(menu, ATOMIC_OP, FLOAT_SATURATION) if way else ():
            yield Bin(
                f"atomic/{dtype}/{name}/{state}",
                (*settings, _move("set_field", field.id, field.code_of(dtype)), *way),
            )


def _compute_bins(menu: Capabilities) -> Iterator[Bin]:
    for which in menu.casts:
        switch = CAST_SATURATION if is_integer(which[1]) else FLOAT_SATURATION
        fields = [GLOBAL, switch] + [NAN_SATURATION] * (
            "8" in which[1] and not is_integer(which[1])
        )
        for state, settings in _states(menu, *fields):
            yield Bin(
                f"cast/{'/'.join(which)}/{state}",
                (*settings, _move("cast", which, _AIMED_ELEMENTS)),
            )
    for op, dtype in menu.arithmetic:
        switch = INTEGER_SATURATION if is_integer(dtype) else FLOAT_SATURATION
        for state, settings in _states(menu, GLOBAL, switch):
            yield Bin(
                f"arith/{op}/{dtype}/{state}",
                (*settings, _move("arithmetic", (op, dtype), _AIMED_ELEMENTS)),
            )
    for pair in menu.matrices:
        for state, settings in _states(menu, HIFLOAT8, GLOBAL):
            yield Bin(
                f"mmad/{'/'.join(pair)}/{state}",
                (*settings, _move("mmad", pair), _move("mmad", pair)),
            )


def _restore_bins(menu: Capabilities) -> Iterator[Bin]:
    """A field is changed, used, put back by Reset or InitSocState, and used again."""
    casts = [which for which in menu.casts if which[0] == "float" and which[2] == "RINT"]
    sums = [which for which in menu.arithmetic if which in (("Add", "half"), ("Add", "int16_t"))]
    uses = (
        *(_move("cast", which, 64) for which in casts[1::2]),
        *(_move("arithmetic", which, 64) for which in sums),
        *(
            _move("mmad", pair)
            for pair in menu.matrices
            if set(pair) <= set(menu.spec.fields[HIFLOAT8].dtypes)
        ),
        *[ProgramGenerator.copy] * bool(menu.styles),
    )
    for field in menu.fields if "SetCtrlSpr" in menu.ops else ():
        ways = {
            "ResetCtrlSpr": _move("reset_field", field.id),
            "InitSocState": ProgramGenerator.init,
        }
        for op in ways.keys() & menu.ops:
            change = _move("set_field", field.id, non_default_code(field))
            yield Bin(f"{field.id}/{op}", (change, *uses, ways[op], *uses))
