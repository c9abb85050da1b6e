"""The moves of the extension `cube`: products that overflow, and copies that convert."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ascert.conformance.programs import cube_operands as pools
from ascert.conformance.programs.bit_patterns import random_bits
from ascert.conformance.programs.choices import Choices
from ascert.conformance.programs.cube_operands import Pairing
from ascert.fuzz.actions import Action
from ascert.fuzz.capabilities import Capabilities
from ascert.fuzz.generator import Move, ProgramGenerator
from ascert.fuzz.offers import offer
from ascert.model.features.matrices import TILE
from ascert.model.fixpipe import CONVERTED_TYPES, CUBE
from ascert.model.numerics.formats import Bits, Values
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType
from ascert.spec.fields import ATOMIC_TYPE, HIFLOAT8

T = TypeVar("T", bound=np.generic)


class CubeMove(NamedTuple):
    name: str
    op: str  # empty if its call is valid only after another
    move: Move


def cube_moves(caps: Capabilities) -> Iterator[CubeMove]:
    """A move for each pair of Mmad operand types, and for each `dstType`, that the device has."""
    if CUBE not in caps.spec.extensions_among(caps.hello.extensions):
        return
    for each in pools.pairings(caps.spec):
        op = "Mmad" if each.read == each.types else ""
        if each.types in caps.matrices and (op or "SetCtrlSpr" in caps.ops):
            yield CubeMove(f"mmad/{each.name}/overflow", op, partial(_overflowing_product, each))
    for dtype in CONVERTED_TYPES if caps.has_memory else ():
        if caps.has(st.CopyOut("L0C", "float", 0, "", dtype)):
            yield CubeMove(f"copy-out/{dtype}", "CopyOut", partial(_converting_copy, dtype))


def any_cube_move(generator: ProgramGenerator) -> None:
    generator.choices.pick(list(cube_moves(generator.caps))).move(generator)


def _overflowing_product(pairing: Pairing, generator: ProgramGenerator) -> None:
    choices = generator.choices
    if pairing.read != pairing.types and generator.code_in(HIFLOAT8) != pairing.code:
        generator.set_field(HIFLOAT8, pairing.code)
    side, count = choices.pick(pairing.sides), choices.near_edge(1, choices.pick((3, 40, 300)))
    own = _sample(choices, pools.ORDINARY, count)
    other = _sample(choices, pools.ORDINARY, choices.near_edge(1, min(40, 600 // count)))
    large = np.inf
    if pairing.can_overflow and choices.one_in(2):
        large, factor = choices.pick(pools.threshold_factors(pairing.read[0]))
        # The other elements are ±0.5, since only a power of two keeps their products exact.
        own, other = np.sign(own) / 2, np.sign(other) / 2
        _scatter(choices, other, factor)
    elif choices.one_in(2):
        own = np.sign(own) * np.inf
        other = _sample(choices, pools.normal_factors(pairing.read[1 - side]), other.size)
    if 1 - side in pairing.sides and choices.one_in(4):
        _scatter(choices, other, np.inf)
    _scatter(choices, own, large)
    offer(generator, Action(pairing.product(own, other, side)))


def _scatter(choices: Choices, values: Values, size: float) -> None:
    """Gives this magnitude to one element, or to a few."""
    for _ in range(choices.pick((1, 1, 2, 8))):
        place = choices.near_edge(0, values.size - 1)
        values[place] = np.copysign(size, values[place])


def _converting_copy(dtype: DType, generator: ProgramGenerator) -> None:
    choices, caps = generator.choices, generator.caps
    if generator.atomic_type and "SetCtrlSpr" in caps.ops:
        generator.set_field(ATOMIC_TYPE, caps.spec.fields[ATOMIC_TYPE].code_of("disabled"))
    count = TILE * choices.near_edge(1, choices.pick((4, 4, 20, 20, 300)))
    floats = _floats(choices, dtype, count)
    highest = caps.gm_bytes - count * SIZE[dtype]
    if not choices.one_in(4):
        highest = min(highest, 64 * caps.block)
    dst = choices.near_edge(0, max(0, highest), caps.unit)
    offer(generator, Action(pools.converting_copy(dtype, dst, floats, caps.block)))


def _floats(choices: Choices, dtype: DType, count: int) -> Bits:
    way = choices.below(5)
    if way == 0:
        return random_bits(choices.data(4), "float", count)
    if way == 1:
        floats = pools.ordinary_floats(choices.data(4), count)
        floats[choices.near_edge(0, count - 1)] = _sample(choices, pools.edge_floats(dtype), 1)[0]
        return floats
    pool = (pools.mixed_floats, pools.edge_floats, pools.in_range_floats)[way - 2]
    return _sample(choices, pool(dtype), count)


def _sample(choices: Choices, pool: NDArray[T], count: int) -> NDArray[T]:
    return pool.take(np.frombuffer(choices.data(4 * count), np.uint32) % np.uint32(pool.size))
