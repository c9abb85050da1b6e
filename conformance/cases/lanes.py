"""Casts and arithmetic as a vector unit sees them.

The cases have hard pairs, special values beside ordinary ones, and long calls with a ragged tail.
"""

from collections import Counter

import numpy as np
from msgspec.structs import replace

from ascert.conformance.cases.builder import CaseBuilder, CaseScript
from ascert.conformance.programs.arithmetic_operands import elementwise_steps
from ascert.conformance.programs.bit_patterns import (
    bits_of,
    random_bits,
    special_codes,
    spread,
)
from ascert.conformance.programs.calls import cast_call, sat_modes
from ascert.conformance.programs.choices import SeededChoices
from ascert.conformance.programs.operations import Operation, arithmetic_of, casts_of
from ascert.conformance.programs.pools import pool_of
from ascert.model.features.lanes import MOST_REPEATS, ORDINARY
from ascert.model.features.vectors import conversion_name
from ascert.model.numerics.arithmetic import arithmetic_rule
from ascert.model.numerics.formats import FLOATS, Bits
from ascert.model.numerics.four_bit import rule_for_pair
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, is_integer, short_name
from ascert.spec.fields import CAST_SATURATION, FLOAT_SATURATION, GLOBAL, INTEGER_SATURATION
from ascert.spec.paths import OUTBOUND

_PAST_16_BITS = "half-to-uint8"  # the Cast that gets over 2^16 elements, as 8-bit arithmetic does
_IN_EVERY_MODE = ("float-to-half", "half-to-hifloat8", "half-to-int32", "int16-to-half")


def add_cases(builder: CaseBuilder) -> None:
    turns: Counter[str] = Counter()
    for operation in casts_of(builder.spec, builder.extensions) + arithmetic_of(builder.spec):
        _short(builder, operation)
        if s := _case(builder, operation, "long"):
            _long(s, operation, 1 << (12 if operation.is_worth_4096 else 10))
        if not operation.is_atomic:
            kind = conversion_name(operation.source, operation.result)
            if operation.source != "half":
                turns[kind] += 1
            _longest(builder, operation, turns[kind])


def _case(builder: CaseBuilder, operation: Operation, name: str) -> CaseScript | None:
    """Starts a case for the operation, with saturation turned on if CTRL can do that."""
    dtype = short_name(operation.source)
    if not operation.function:
        rule = rule_for_pair("cast.pairs", operation.source, operation.result)
        s = builder.case(f"cast/{operation.name}/{name}", rule)
    elif operation.is_atomic:
        if s := builder.case(f"atomic/{dtype}/{operation.function}/{name}", "atomic.apply"):
            s.set_atomics(operation.source, operation.function)
    else:
        rule = arithmetic_rule(operation.function, operation.result)
        s = builder.case(f"arith/{operation.name.lower()}/{dtype}/{name}", rule)
    if s:
        _saturate(s, operation, True)
    return s


def _saturate(s: CaseScript, operation: Operation, saturates: bool) -> bool:
    """Turns saturation on or off. Returns False if no CTRL field does that for the operation."""
    if not operation.function and not s.spec.casts[operation.source, operation.result][1]:
        return False
    field = FLOAT_SATURATION
    if is_integer(operation.result):
        field = INTEGER_SATURATION if operation.function else CAST_SATURATION
    if operation.is_atomic and field == FLOAT_SATURATION and not saturates:
        s.add(st.DataCacheCleanAndInvalid())
    saturating = s.spec.fields[field].code_of("saturate")
    s.set(field, saturating if saturates else 1 - saturating)
    return True


def _apply(
    s: CaseScript, operation: Operation, operands: list[Bits], mode: st.RoundMode | None = None
) -> None:
    src, dst = operation.source, operation.result
    if not operation.function:
        mode = mode or s.spec.casts[src, dst][0][0]
        s.add(cast_call(src, dst, mode, sat_modes(s.spec, src, dst)[0], *operands))
    elif operation.is_atomic:
        old, new = (bits.tobytes() for bits in operands)
        contents = {"new": lambda _: new, "old": lambda _: old}
        s.copy_on(OUTBOUND, dtype=src, length=len(new), reach=0, **contents)
    else:
        s.add(*elementwise_steps(st.OPS[operation.name], src, *operands))


def _short(builder: CaseBuilder, operation: Operation) -> None:
    """Short calls, for fast paths that look at all the elements of a call together."""
    if s := _case(builder, operation, "tails"):
        pool = pool_of(operation)
        for whole in (0, 2 * pool.per_vector):
            _apply(s, operation, pool.at(pool.mixed(s.id, whole)))
    special = [each for each in operation.results() if each[0] not in ("ordinary", "zero")]
    if special and (s := _case(builder, operation, "alone")):
        pool, choices = pool_of(operation), SeededChoices(s.id)
        for value, sign in special:  # in the tail, and not in the last lane
            places = pool.alone(s.id, pool.per_vector + 5, value, sign, -2 - choices.below(4))
            _apply(s, operation, pool.at(places))
        for places in pool.screened(s.id):
            _apply(s, operation, pool.at(places))
        for value in dict.fromkeys(value for value, _ in operation.results()):
            _apply(s, operation, pool.at(pool.some(s.id, 4, value)))  # nothing but this class
    if operation.has_pairs and (s := _case(builder, operation, "uniform")):
        pool = pool_of(operation)
        left, right = pool.at(pool.mixed(s.id, pool.per_vector))
        for constant in (np.resize(bits_of([x], operation.source), left.size) for x in (0, 7)):
            _apply(s, operation, [constant, right])
            _apply(s, operation, [left, constant])
        _apply(s, operation, [np.resize(special_codes(operation.source), left.size)] * 2)
        if operation.function in ("add", "sub") and not is_integer(operation.source):
            # In every lane one operand is just over half a unit of the other.
            numbers = 2 << FLOATS[operation.source].fraction_bits, 1.5
            pair = [np.resize(bits_of([x], operation.source), pool.per_vector) for x in numbers]
            _apply(s, operation, pair)
            _apply(s, operation, pair[::-1])
    is_vector_op = operation.has_pairs and not operation.is_atomic
    if is_vector_op and (s := _case(builder, operation, "constants")):
        _constants(s, operation)


def _constants(s: CaseScript, operation: Operation) -> None:
    """Constant operands, with which a device may turn the op into a move, a negation or a shift."""
    dtype, lanes = operation.source, pool_of(operation).per_vector
    specials = special_codes(dtype)
    others = random_bits(s.id, dtype, lanes - specials.size)
    if not is_integer(dtype):  # half of them are subnormal, or become so
        others = np.append(others[::2], others[1::2] % (2 << FLOATS[dtype].fraction_bits))
    varied = np.append(specials, others)
    for code in bits_of(list(operation.constants().values()), dtype):
        constant = np.full_like(varied, code)
        _apply(s, operation, [constant, varied])
        _apply(s, operation, [varied, constant])


def _long(
    s: CaseScript, operation: Operation, whole: int, mode: st.RoundMode | None = None
) -> None:
    """A long call in both saturation modes, since a table that it builds may be wrongly reused."""
    pool = pool_of(operation)
    if not operation.function:
        modes = s.spec.casts[operation.source, operation.result][0]
        mode = mode or SeededChoices(s.id).pick(modes[1:] or modes)
    places = pool.everything(s.id, whole)
    _apply(s, operation, pool.at(places), mode)
    if whole > 1 << 12 and (operation.function or operation.source != "half"):
        return  # only a 16-bit input can go through a table, which is what might be kept
    if operation.function and operation.result != "half":  # the state matters to few of these
        is_ordinary = pool.values[pool.hard] == ORDINARY
        ordinary = pool.hard[is_ordinary]
        is_judged = np.isin(pool.hard, places)
        places = pool.hard[~is_ordinary & is_judged]
        places = np.append(
            places, ordinary if is_integer(operation.result) else spread(ordinary, 128)
        )
    if _saturate(s, operation, False):
        _apply(s, operation, pool.at(places), mode)
    if mode and SIZE[operation.source] < 4 and whole <= 1 << 12:
        modes = s.spec.casts[operation.source, operation.result][0]
        if other := next((each for each in modes[::-1] if each != mode), None):
            _apply(s, operation, pool.at(pool.mixed(s.id, 1 << 10)), other)


def _longest(builder: CaseBuilder, operation: Operation, turn: int) -> None:
    """Calls of more vectors than one instruction repeats. They are costly, so tiers keep few."""
    modes = builder.spec.casts.get((operation.source, operation.result), ((),))[0]
    for number, mode in enumerate(modes if operation.name in _IN_EVERY_MODE else [None]):
        name = f"{mode.lower()}/past-255-vectors" if mode else "past-255-vectors"
        if s := _case(builder, operation, name):
            whole = (MOST_REPEATS + 1) * pool_of(operation).per_vector
            longer = {_PAST_16_BITS: 1 << 16, "Mul": 1 << 15}.get(operation.name, 0)
            _long(s, operation, max(whole, longer), mode)
            if not operation.function and operation.source != "half":
                _vary_decider(s, operation, turn + number)


def _vary_decider(s: CaseScript, operation: Operation, turn: int) -> None:
    """Makes the CTRL field and the satMode of the last Cast disagree, and lets one of them decide.

    `turn` picks one of the four combinations, so that the Casts of one class cover them all.
    """
    call = s.steps.pop()
    saturates, is_global = divmod(turn % 4, 2)
    if isinstance(call, st.Cast) and call.satMode != "UNKNOWN":
        s.steps.clear()
        _saturate(s, operation, saturates == is_global)
        s.set(GLOBAL, "global" if is_global else "instruction")
        call = replace(call, satMode="SAT" if saturates != is_global else "NO_SAT")
    s.add(call)
