"""One computation straight after another: on its result, or on a type that they share."""

from itertools import groupby, product

import numpy as np
from msgspec.structs import replace

from ascert.conformance.cases.builder import CaseBuilder, CaseScript
from ascert.conformance.programs.arithmetic_operands import elementwise_steps
from ascert.conformance.programs.bit_patterns import bits_of, random_bits, sign_bit
from ascert.conformance.programs.calls import cast_call, sat_modes
from ascert.conformance.programs.choices import SeededChoices
from ascert.conformance.programs.computations import (
    LEFT_BEHIND,
    Computation,
    after_rare_modes,
    computations_of,
    modes_of,
    sharing_a_type,
    sharing_operands,
    takers_of,
)
from ascert.conformance.programs.ctrl_calls import ONE_BIT_FIELDS
from ascert.conformance.programs.matrices import small_operands
from ascert.conformance.programs.pools import pool_of
from ascert.model.expected import Elements
from ascert.model.features.matrices import TILE
from ascert.model.machine import Machine
from ascert.model.numerics.formats import Bits
from ascert.model.switches import read_as
from ascert.spec import steps as st
from ascert.spec.fields import FLOAT_SATURATION, GLOBAL, HIFLOAT8

_SHAPE = 2, TILE + 1, 2  # m, n and k of a forwarded product: two panels of columns


def add_cases(builder: CaseBuilder) -> None:
    spec = builder.spec
    for first in computations_of(spec):
        takers = list(takers_of(spec, first))
        for area in dict.fromkeys(area_of(first, second) for second, _ in takers):
            if s := builder.case(f"{area}/forwarded/{slug_of(first)}", "ctrl.set"):
                ComputationWriter(s).forward(
                    first, [x for x in takers if area_of(first, x[0]) == area]
                )
    # Each pair appears once, as first, second, first, which covers both orders.
    pairs = (pair for pair in sharing_a_type(spec) if pair[0].name <= pair[1].name)
    for first, group in groupby(pairs, lambda pair: pair[0]):
        seconds = [second for _, second in group]
        for area in dict.fromkeys(area_of(first, second) for second in seconds):
            if s := builder.case(f"{area}/in-turn-with/{slug_of(first)}", "ctrl.set"):
                ComputationWriter(s).alternate(
                    first, [x for x in seconds if area_of(first, x) == area]
                )
    for first, group in groupby(sharing_operands(spec), lambda pair: pair[0]):
        if s := builder.case(f"{area_of(first)}/operands-reused/{slug_of(first)}", "ctrl.set"):
            ComputationWriter(s).reuse(first, [second for _, second in group])
    for first, mode, others in after_rare_modes(spec):
        if s := builder.case(f"cast/{first.name}/{mode.lower()}/then-others", "cast.pairs"):
            ComputationWriter(s).leave_mode(first, mode, others)
    for (mode, sat), (area, seconds) in product(LEFT_BEHIND, _by_area(computations_of(spec))):
        if s := builder.case(f"{area}/after-cast/{mode.lower()}", GLOBAL):
            ComputationWriter(s).leave_arguments(mode, sat, seconds)


def _by_area(computations: list[Computation]) -> list[tuple[str, list[Computation]]]:
    return [(area, list(group)) for area, group in groupby(computations, area_of)]


def area_of(*computations: Computation) -> str:
    families = {each.op.family for each in computations}
    return "mmad" if "matrix" in families else "arith" if "elementwise" in families else "cast"


def slug_of(computation: Computation) -> str:
    return computation.name.lower().replace(":", "-")


class ComputationWriter:
    """Adds sequences of computations to a script, with random operands and modes."""

    def __init__(self, s: CaseScript, multiple: int = 1) -> None:
        """The number of elements in each vector is a `multiple` of this."""
        self._multiple = multiple
        self.script, self.spec, self.choices = s, s.spec, SeededChoices(s.id)
        self.state = {key: self.spec.fields[key].default for key in ONE_BIT_FIELDS}
        s.set(FLOAT_SATURATION, self.state[FLOAT_SATURATION])  # its power-on value is open

    def alternate(self, first: Computation, seconds: list[Computation]) -> None:
        """Alternates `first` with each of `seconds`.

        CTRL changes at times, which one unit may miss.
        """
        order = [first, *(each for second in seconds for each in (second, first))]
        fields = [key for key in ONE_BIT_FIELDS if key != HIFLOAT8] + [GLOBAL]
        if any(not each.operation for each in order):
            fields += [HIFLOAT8] * len(fields)
        if HIFLOAT8 in fields:  # the state in which the units differ on what a code means
            self.state[HIFLOAT8] ^= 1
            self.script.set(HIFLOAT8, self.state[HIFLOAT8])
        for each in order:
            if self.choices.one_in(2):
                key = self.choices.pick(fields)
                self.state[key] ^= 1
                self.script.set(key, self.state[key])
            shape = self.choices.pick((1, 2)), self.choices.pick((1, 2)), 3
            self.script.add(self._call(each, self._operands(each, shape, nan=True), shape))

    def forward(self, first: Computation, takers: list[tuple[Computation, str]]) -> None:
        """Passes the result of `first` to each taker.

        The other operand nearly cancels it, so a result that is forwarded before rounding shows.
        """
        machine = Machine(self.spec)
        for second, name in takers:
            step = self._call(first, self._operands(first, _SHAPE, nan=False), _SHAPE)
            expected = machine.step(step).expected
            assert isinstance(expected, Elements)
            rows, columns, _ = _SHAPE
            shape = (rows, 1, columns) if name == second.op.vectors[0] else (1, columns, rows)
            operands = self._operands(second, shape, nan=False)
            if second.operation:
                flips = random_bits(len(self.script.steps), first.result, expected.bits.size) & 3
                flips |= sign_bit(first.result) if second.op.function == "add" else 0
                operands = [(expected.bits ^ flips).astype(expected.bits.dtype) for _ in operands]
            operands[second.op.vectors.index(name)] = expected.bits
            self.script.add(step, self._call(second, operands, shape))

    def reuse(self, first: Computation, seconds: list[Computation]) -> None:
        """Passes each operand of `first` to each of `seconds`, in each position.

        The last combination also takes the result of `first`.
        """
        shape, machine = (3, 3, 3), Machine(self.spec)

        def operands(each: Computation) -> list[Bits]:
            if not each.operation:
                return self._operands(each, shape, nan=False)
            pool = pool_of(each.operation)
            return pool.at(pool.some(len(self.script.steps), pool.per_vector, "ordinary"))

        for second, own, earlier in product(seconds, (0, 1), (0, 1)):
            old = operands(first)
            self.script.add(step := self._call(first, old, shape))
            new, result = operands(second), machine.step(step).expected
            new[own] = old[earlier]
            if own and earlier and second.operation and isinstance(result, Elements):
                new[0] = result.bits
            self.script.add(self._call(second, new, shape))

    def leave_mode(self, first: Computation, mode: st.RoundMode, others: list[Computation]) -> None:
        """Follows a Cast in a rare round mode with other Casts, which must not inherit it."""
        for second in others:
            for its_mode in modes_of(self.spec, second):
                for each, own in ((first, mode), (second, its_mode)):
                    step = self._call(each, self._operands(each, _SHAPE, nan=True), _SHAPE)
                    self.script.add(replace(step, roundMode=own))

    def leave_arguments(
        self, mode: st.RoundMode, sat: st.SatMode, seconds: list[Computation]
    ) -> None:
        """Follows a Cast with other ops while CTRL[60] is clear. Its modes must not leak."""
        self.script.set(GLOBAL, "instruction")
        first = cast_call("float", "half", mode, sat, bits_of([1 / 3, 1e6, np.nan], "float"))
        for second in seconds:
            operands = self._operands(second, _SHAPE, nan=True)
            self.script.add(first, self._call(second, operands, _SHAPE))

    def _operands(self, each: Computation, shape: tuple[int, int, int], nan: bool) -> list[Bits]:
        if each.operation:
            pool = pool_of(each.operation)
            places = pool.one_of_each(self.choices, nan)
            return pool.at(np.resize(places, places.size + -places.size % self._multiple))
        (m, n, k), (a, b) = shape, each.sources
        types = read_as(self.spec, a, b, self.state[HIFLOAT8])
        sizes = zip((m * k, k * n), types, strict=True)
        return [small_operands(self.choices.data(size), dtype) for size, dtype in sizes]

    def _call(self, each: Computation, operands: list[Bits], shape: tuple[int, ...]) -> st.Step:
        source, pick = each.sources[0], self.choices.pick
        if each.op.family == "matrix":
            (m, n, k), (a, b) = shape, (bits.tobytes().hex() for bits in operands)
            return st.Mmad(source, each.sources[1], m, n, k, a, b)
        if each.op.family == "elementwise":
            return elementwise_steps(each.op, source, *operands)[0]
        mode = pick(modes_of(self.spec, each))
        sat = pick(sat_modes(self.spec, source, each.result))
        return cast_call(source, each.result, mode, sat, *operands)
