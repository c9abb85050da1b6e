"""The Casts with a 4-bit type, and what their cases and their bins have in common."""

from collections.abc import Iterator

from ascert.conformance.programs.computations import Computation, casts_in, computations_of
from ascert.spec.dtypes import has_four_bits
from ascert.spec.fields import (
    CAST_SATURATION,
    FLOAT_SATURATION,
    GLOBAL,
)
from ascert.spec.rulebook import Spec

EXTENSION, RULE = "four-bit", "cast.four-bit.pairs"
# A packed pair takes a byte, so these counts end around a word, a data block and a vector.
PAIR_COUNTS = (*range(1, 10), 15, 16, 17, 31, 32, 33, 64, 127, 128, 129, 256)
SWITCHES = (GLOBAL, CAST_SATURATION, FLOAT_SATURATION)


def four_bit_casts(spec: Spec) -> list[Computation]:
    return [each for each in casts_in(spec, [EXTENSION]) if has_four_bits(*each.types)]


def neighbours_of(spec: Spec, cast: Computation) -> list[Computation]:
    """What may use the same part of a device: 4-bit Casts, and vector ops that share a type."""
    core = [each for each in computations_of(spec) if each.operation and each.types & cast.types]
    return core + [each for each in four_bit_casts(spec) if each.name >= cast.name]


def chains(spec: Spec) -> Iterator[tuple[Computation, list[Computation]]]:
    """Each computation with those that can take its result, where either is a 4-bit Cast."""
    own = four_bit_casts(spec)
    every = [each for each in computations_of(spec) if each.operation] + own
    for first in every:
        seconds = every if first in own else own
        if takers := [each for each in seconds if each.sources[0] == first.result]:
            yield first, takers
