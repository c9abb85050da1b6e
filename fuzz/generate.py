"""Generates whole programs: the moves of one aim, with random moves before and after them."""

from functools import lru_cache, partial

from ascert.conformance.programs.choices import Choices, SeededChoices
from ascert.fuzz import history, refusals, runs
from ascert.fuzz.aims import aims
from ascert.fuzz.capabilities import Capabilities
from ascert.fuzz.contested import contested_calls
from ascert.fuzz.cube import any_cube_move, cube_moves
from ascert.fuzz.generator import Aim, Move, ProgramGenerator
from ascert.fuzz.invalid import invalid_calls_of
from ascert.fuzz.layouts import solved_copy
from ascert.fuzz.valid import moves_by_op
from ascert.spec import steps as st

_MOVES_AROUND = 4


@lru_cache(maxsize=8)
def moves(caps: Capabilities) -> list[Move]:
    """The moves that are valid at any point. Each is listed as many times as its weight."""
    by_op, checks = moves_by_op(caps), caps.hello.checks
    invalid, contested = (invalid_calls_of(caps), contested_calls(caps)) if checks else ([], [])
    has_loops = by_op.keys() >= {"SetLoopModePara", "ResetLoopModePara"}
    weighted: list[tuple[object, int, Move]] = [
        ("GetCtrlSpr" in by_op, 3, ProgramGenerator.get),
        ("SetCtrlSpr" in by_op, 10, ProgramGenerator.set_field),
        (caps.styles, 8, ProgramGenerator.copy),
        (caps.styles, 1, solved_copy),
        ("SetLoopModePara" in by_op, 6, ProgramGenerator.set_loop),
        ("ResetLoopModePara" in by_op, 2, ProgramGenerator.reset_loop),
        (has_loops, 2, ProgramGenerator.set_and_reset_loop),
        ("ResetCtrlSpr" in by_op, 3, ProgramGenerator.reset_field),
        ("InitSocState" in by_op, 2, ProgramGenerator.init),
        ("SetPadValue" in by_op, 2, ProgramGenerator.set_pad_value),
        ("DisableDmaAtomic" in by_op, 2, ProgramGenerator.disable_atomic),
        ("DataCacheCleanAndInvalid" in by_op, 1, ProgramGenerator.flush),
        ("CopyOut" in caps.ops and caps.has_memory, 1, ProgramGenerator.copy_out),
        (caps.casts, 2, ProgramGenerator.cast),
        (caps.elementwise, 1, ProgramGenerator.elementwise),
        (caps.matrices, 1, ProgramGenerator.mmad),
        (any(cube_moves(caps)), 2, any_cube_move),
        ("SetCtrlSpr" in by_op and checks and caps.has_atomics, 1, refusals.set_reserved_code),
        (invalid, 1 if caps.hello.aborts else 3, partial(refusals.send_one_of, invalid)),
        (contested, 1, partial(refusals.send_one_of, contested)),
    ]
    found = [move for available, weight, move in weighted if available for _ in range(weight)]
    return found + [by_op[op.name] for op in st.ops_in("atomic-setter") if op.name in by_op]


def program(caps: Capabilities, choices: Choices, aim: Aim | None = None) -> list[st.Step]:
    generator, options = ProgramGenerator(caps, choices), moves(caps)

    def any_moves(fewest: int) -> list[Move]:
        count = fewest + choices.below(_MOVES_AROUND + 1) if options else 0
        return [choices.pick(options) for _ in range(count)]

    chosen = [*any_moves(0 if aim else 1), *(aim.moves if aim else ())]
    is_light = not (aim and aim.is_bulky)
    if is_light and choices.one_in(5):
        chosen.append(history.revisit)
    chosen += any_moves(0)
    if is_light and choices.one_in(10):
        chosen = [partial(runs.back_to_back, chosen)]
    for move in chosen:
        generator.make(move)
    return generator.finish()


def numbered_program(caps: Capabilities, seed: int, number: int) -> list[st.Step]:
    """Depends only on the seed, the number, the spec and the device's hello."""
    every = aims(caps)
    aim = every[number % len(every)] if every else None
    return program(caps, SeededChoices((seed, number)), aim)
