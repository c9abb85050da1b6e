"""What is particular to a Cast with a 4-bit type: pairs of elements that share a byte.

The families for the core's Casts cover these types too.
"""

from itertools import cycle, product

import numpy as np
from msgspec.structs import replace

from ascert.conformance.cases.builder import CaseBuilder, CaseScript
from ascert.conformance.programs.bit_patterns import (
    around,
    bits_of,
    every_code,
    every_pair,
    random_bits,
    shuffled,
    special_codes,
)
from ascert.conformance.programs.calls import cast_call, sat_modes
from ascert.conformance.programs.cast_inputs import QUARTERS, in_range, ties
from ascert.conformance.programs.choices import SeededChoices
from ascert.conformance.programs.ctrl_calls import CtrlState, ctrl_states
from ascert.conformance.programs.four_bit import (
    EXTENSION,
    PAIR_COUNTS,
    RULE,
    SWITCHES,
    four_bit_casts,
)
from ascert.conformance.programs.operations import Operation
from ascert.conformance.programs.pools import pool_of
from ascert.model.features.lanes import SIGNS, VECTOR_BYTES
from ascert.model.numerics.formats import Bits, decode
from ascert.spec import steps as st
from ascert.spec.dtypes import has_four_bits, is_integer
from ascert.spec.fields import CAST_SATURATION, GLOBAL

_LEAST_VECTORS = 8  # of a long call, whose tail then lies past 2^10 elements
_SMALL_INTEGERS = range(-272, 273)
_FAR = np.add.outer(2.0 ** np.arange(4, 16), [-1, -0.5, 0, 0.5, 1.5])


def add_cases(builder: CaseBuilder) -> None:
    if EXTENSION not in builder.extensions:
        return
    casts = [each.operation for each in four_bit_casts(builder.spec) if each.operation]
    for cast in casts:
        for name, add in _OF_EACH_CAST.items():
            if s := builder.case(f"cast/{cast.name}/{name}", RULE):
                add(s, cast)
    for name, widens in (("widening", True), ("narrowing", False)):
        if s := builder.case(f"cast/four-bit/every-lane/{name}", RULE):
            _every_lane(s, [cast for cast in casts if has_four_bits(cast.source) == widens])


def call_of(
    s: CaseScript,
    cast: Operation,
    bits: Bits,
    *,
    mode: st.RoundMode | None = None,
    sat: st.SatMode | None = None,
) -> st.Cast:
    """A Cast of these inputs. A mode that is not given is chosen at random."""
    pair, pick = (cast.source, cast.result), SeededChoices((s.id, len(s.steps))).pick
    mode, sat = mode or pick(s.spec.casts[pair][0]), sat or pick(sat_modes(s.spec, *pair))
    return cast_call(*pair, mode, sat, bits)


def _saturation_states(s: CaseScript, cast: Operation) -> list[CtrlState]:
    """A CTRL state for each way in which the Cast can treat overflow."""
    _, takes_sat_mode = s.spec.casts[cast.source, cast.result]
    return [{CAST_SATURATION: code} for code in (0, 1)] if takes_sat_mode else [{}]


def one_of_each(s: CaseScript, cast: Operation) -> Bits:
    """Every code of a 4-bit source. For a wider one, an input of each class and sign, and ties."""
    if has_four_bits(cast.source):
        return np.roll(every_code(cast.source), len(s.steps))
    pool, seed = pool_of(cast), (s.id, len(s.steps))
    (inputs,) = pool.at(pool.one_of_each(SeededChoices(seed), nan=True))
    tied = ties(cast.source, cast.result)
    return np.append(inputs, shuffled(seed, tied[in_range(tied, cast.source, cast.result)])[:4])


def _partners(s: CaseScript, cast: Operation) -> None:
    """Pairs each kind of input with each other, to show a carry, sign or flag that crosses over."""

    def side_by_side(inputs: Bits) -> st.Cast:
        return call_of(s, cast, np.column_stack(every_pair(inputs, inputs)).ravel())

    if not has_four_bits(cast.source):  # each result beside each other one
        s.add(side_by_side(bits_of(decode(every_code(cast.result), cast.result), cast.source)))
    for state in _saturation_states(s, cast):
        s.enter(state)
        s.add(side_by_side(one_of_each(s, cast)))


def _both_nibbles(s: CaseScript, cast: Operation) -> None:
    """The inputs near each value of the 4-bit type, in both halves of a byte and in each mode."""
    src, dst = cast.source, cast.result
    if has_four_bits(src):  # a call of one pair may take a path of its own
        codes = every_code(src)
        s.add(*[call_of(s, cast, pair) for pair in np.column_stack([codes, codes[::-1]])])
        return
    grid = np.unique(np.abs(decode(every_code(dst), dst)))
    grid = np.append(grid, 2 * grid[-1] - grid[-2])
    sizes = grid[:-1, None] + np.outer(np.diff(grid), QUARTERS)
    near = bits_of(_SMALL_INTEGERS, src) if is_integer(src) else around(sizes, src)
    near = shuffled(s.id, np.union1d(near, special_codes(src)))
    # An integer keeps bits of a value that is far out of range, so rounding matters there too.
    far = np.unique(bits_of([_FAR, -_FAR], src)) if is_integer(dst) else near[:0]
    inputs = np.concatenate([near, near[: 1 - near.size % 2], near, far])
    for state in _saturation_states(s, cast):
        s.enter(state)
        s.add(*[call_of(s, cast, inputs, mode=mode) for mode in s.spec.casts[src, dst][0]])


def _pair_counts(s: CaseScript, cast: Operation) -> None:
    """Calls of each length in `PAIR_COUNTS`. No result is zero, so a lost element shows."""
    pool = pool_of(cast)
    for count, state in zip(PAIR_COUNTS, cycle(_saturation_states(s, cast))):
        s.enter(state)
        s.add(call_of(s, cast, *pool.at(pool.some((s.id, count), 2 * count, "ordinary"))))


def _uniform(s: CaseScript, cast: Operation) -> None:
    """Calls that invite a short cut: of one input, of one sign, and of pairs that are alike."""
    pool = pool_of(cast)
    for state in _saturation_states(s, cast):
        s.enter(state)
        inputs = one_of_each(s, cast)
        s.add(*[call_of(s, cast, np.full(8, code)) for code in inputs])
        s.add(call_of(s, cast, np.repeat(inputs, 2)), call_of(s, cast, np.tile(inputs[-2:], 8)))
        for sign in SIGNS:
            s.add(call_of(s, cast, *pool.at(pool.some(s.id, pool.per_vector + 2, sign=sign))))
        first = call_of(s, cast, inputs[-8:])  # a key made of a sum would take these for the same
        s.add(first, replace(first, src=inputs[-8:].reshape(-1, 2)[:, ::-1].tobytes().hex()))


def _every_state(s: CaseScript, cast: Operation) -> None:
    """Every combination of the switches, most of which must not matter."""
    pair = cast.source, cast.result
    modes = list(product(s.spec.casts[pair][0], sat_modes(s.spec, *pair)))
    for state in ctrl_states(*SWITCHES):
        s.enter(state)
        for mode, sat in modes:
            s.add(call_of(s, cast, one_of_each(s, cast), mode=mode, sat=sat))


def _every_lane(s: CaseScript, casts: list[Operation]) -> None:
    """Long Casts in turn, to show a table that one builds and the next wrongly reuses."""
    s.set(GLOBAL, "instruction")
    for cast in casts:
        pair = cast.source, cast.result
        modes, sats = s.spec.casts[pair][0], sat_modes(s.spec, *pair)
        for turn in range(max(len(modes), len(sats))):
            mode, sat = modes[turn % len(modes)], sats[turn % len(sats)]
            s.add(call_of(s, cast, _in_every_lane((s.id, len(s.steps)), cast), mode=mode, sat=sat))


def _in_every_lane(seed: object, cast: Operation) -> Bits:
    """Inputs that give each lane every code, or most classes and signs, and then a ragged tail."""
    pool = pool_of(cast)
    if has_four_bits(cast.source):  # unpacked, twice as many fill a vector
        rows = np.repeat(every_code(cast.source)[:, None], VECTOR_BYTES, axis=1)
    else:
        kinds = [kind for kind in cast.results() if kind[0] not in ("zero", "inf")]
        kinds += [("", "")] * (_LEAST_VECTORS - len(kinds))
        places = [pool.some((seed, n), pool.per_vector, *kind) for n, kind in enumerate(kinds)]
        (rows,) = pool.at(np.array(places))
    keys = random_bits(seed, "uint32_t", rows.size).reshape(rows.shape)
    order = np.argsort(keys, axis=0, kind="stable")
    return np.append(np.take_along_axis(rows, order, axis=0), pool.at(pool.mixed(seed, 0))[0])


_OF_EACH_CAST = {
    "partners": _partners,
    "both-nibbles": _both_nibbles,
    "pair-counts": _pair_counts,
    "uniform": _uniform,
    "every-state": _every_state,
}
