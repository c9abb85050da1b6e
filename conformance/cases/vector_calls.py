"""The elementwise ops that an extension adds: saturation, corners and lanes, type by type."""

from collections.abc import Iterator

import numpy as np

from ascert.conformance.cases.arithmetic import arithmetic_prefix
from ascert.conformance.cases.builder import CaseBuilder, CaseScript
from ascert.conformance.coverage.of_vector import lone_results, uniform_operands, value_axes
from ascert.conformance.programs.arithmetic_operands import (
    Operands,
    elementwise_steps,
    has_scalar,
    operand_pairs,
)
from ascert.conformance.programs.bit_patterns import bits_of, sign_bit, special_codes
from ascert.conformance.programs.choices import SeededChoices
from ascert.conformance.programs.ctrl_calls import ONE_BIT_FIELDS
from ascert.conformance.programs.fused_operands import fused_triples
from ascert.conformance.programs.hard_pairs import hard_pairs
from ascert.conformance.programs.vector_operands import (
    DATAPATHS,
    corner_operands,
    extension_ops,
    joined,
    specimens,
)
from ascert.model.features import FEATURES
from ascert.model.features.lanes import MOST_REPEATS, VECTOR_BYTES, Lanes
from ascert.model.features.vectors import CONSTANTS, OPERAND_NAMES
from ascert.model.numerics.arithmetic import arithmetic_rule
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, is_integer
from ascert.spec.fields import GLOBAL

_TAIL = 13  # elements: room for every class of result
_SAMPLE = 26  # elements beside the corners


def add_cases(builder: CaseBuilder) -> None:
    for op, dtype in extension_ops(builder.spec, builder.extensions):
        _OpCases(builder, op, dtype).add()


class _OpCases:
    def __init__(self, builder: CaseBuilder, op: st.Op, dtype: DType) -> None:
        self.builder, self.op, self.dtype = builder, op, dtype
        self.field, self.lanes = op.saturation_field(dtype), VECTOR_BYTES // SIZE[dtype]
        self.saturating = builder.spec.fields[self.field].code_of("saturate")
        self.calls = specimens(op.name, dtype)
        self.first = self.calls[0]

    def add(self) -> None:
        self._saturation()
        self._switches()
        self._lanes()
        if self.op.function in DATAPATHS:
            self._hard_pairs()
        elif self.op.function == "mul-add" and (s := self._case("fused")):
            self._both_ways(s, fused_triples(self.dtype))
        if has_scalar(self.op):
            self._scalars()
        elif names := uniform_operands(self.op, self.dtype):
            self._uniform(names)

    def _case(self, name: str, smoke: bool = False) -> CaseScript | None:
        """Starts a case, with saturation turned on."""
        case_id = f"{arithmetic_prefix(self.op, self.dtype)}/{name}"
        rule = arithmetic_rule(self.op.function, self.dtype)
        if s := self.builder.case(case_id, rule, smoke=smoke):
            s.set(self.field, self.saturating)
        return s

    def _apply(self, s: CaseScript, operands: Operands) -> None:
        s.add(*elementwise_steps(self.op, self.dtype, *operands))

    def _both_ways(self, s: CaseScript, operands: Operands) -> None:
        self._apply(s, operands)
        s.set(self.field, 1 - self.saturating)
        self._apply(s, operands)

    def _saturation(self) -> None:
        """Runs the op with saturation on and off. It is in every tier, so no op goes untested."""
        s = self._case("saturation", smoke=True)
        assert s
        if not has_scalar(self.op):
            parts = [corner_operands(self.op, self.dtype), self.first.mixed(s.id, _SAMPLE)]
        elif self.op.function == "add":  # a sum overflows only toward the sign of its scalar
            parts = [call.operands for call in self.calls]
        else:
            parts = [self.first.operands]
        self._both_ways(s, joined(parts))

    def _switches(self) -> None:
        """Changes each other field with saturation on, and changes it back with saturation off."""
        if s := self._case("switches"):
            step = self.first.step(self.first.mixed(s.id))
            others = [key for key in ONE_BIT_FIELDS if key not in (self.field, GLOBAL)] + [GLOBAL]
            defaults = {key: s.spec.fields[key].default for key in others}
            changes = [(key, 1 - defaults[key]) for key in others]
            changes += [(self.field, 1 - self.saturating)]
            changes += [(key, defaults[key]) for key in reversed(others)]
            changes += [(self.field, code) for code in (self.saturating, 1 - self.saturating)]
            s.add(step)
            for key, code in changes:
                s.set(key, code)
                s.add(step)
                if key == self.field:  # nor may the op itself change CTRL
                    s.add(st.GetCtrlSpr(0, 63))

    def _lanes(self) -> None:
        first, lanes = self.first, self.lanes
        if s := self._case("tails"):
            whole = [lanes] if len(self.op.vectors) == 1 else []  # or `uniform` has this length
            for count in (lanes + 1, 1, *whole):
                self._apply(s, first.mixed((s.id, count), count))
            for result in first.results:  # a whole call of one class
                self._apply(s, first.only(s.id, result, 2))
        if (results := lone_results(self.op, self.dtype)) and (s := self._case("alone")):
            choices = SeededChoices(s.id)
            for result in results:
                place = choices.pick((1 + choices.below(lanes - 1), lanes + 1))
                self._apply(s, first.alone((s.id, result), result, lanes + 3, place))
        sizes = {
            "four-vectors": 4 * lanes + _TAIL,
            "long": (1 << 10) + _TAIL,
            "past-4096": (1 << 12) + lanes - 1,
            "past-255-vectors": MOST_REPEATS * lanes + _TAIL,
        }
        for name, size in sizes.items():
            if s := self._case(name):
                self._apply(s, first.mixed(s.id, size))

    def _uniform(self, names: list[str]) -> None:
        if s := self._case("uniform"):
            for name in names:
                operands = list(self.first.mixed((s.id, name), self.lanes))
                operand, _, constant = name.partition(":")
                if constant:
                    bits = bits_of([CONSTANTS[constant]], self.dtype)
                    operands[OPERAND_NAMES.index(operand)] = bits
                else:
                    same = np.resize(special_codes(self.dtype), self.lanes)
                    operands[0] = operands[1 if name == "equal" else 2] = same
                self._apply(s, tuple(operands))

    def _scalars(self) -> None:
        dtype = self.dtype
        if s := self._case("corners"):
            self._both_ways(s, corner_operands(self.op, dtype))
        if s := self._case("constants"):
            # A scalar that may turn the op into a move or a shift, and that a cache may take for
            # the last one.
            numbers = [x for x in CONSTANTS.values() if not (is_integer(dtype) and x % 1)]
            top = sign_bit(dtype)
            for scalar in (top, 0, top, *bits_of(numbers[1:], dtype).tolist()):
                self._apply(s, (special_codes(dtype), np.array([scalar])))

    def _hard_pairs(self) -> None:
        dtype = self.dtype
        if s := self._case("hard-pairs"):
            pool = joined([hard_pairs(DATAPATHS[self.op.function], dtype), operand_pairs(dtype)])
            places = np.unique(np.concatenate(list(self._one_for_each_bin(pool))))
            operands = tuple(bits[places] for bits in pool)
            if not has_scalar(self.op):  # more elements take no more steps
                operands = joined([operands, operands[::-1], self.first.mixed(s.id, _SAMPLE)])
            if is_integer(dtype) and self.op.function in ("add", "mul"):
                self._both_ways(s, operands)
            else:
                self._apply(s, operands)

    def _one_for_each_bin(self, pool: Operands) -> Iterator[np.ndarray]:
        """Picks one pair for each bin, as the standard tier has no room for all that Add gets."""
        lanes = Lanes(self.op.function, self.dtype, self.dtype, pool, None)
        for _, axes in value_axes(self.builder.spec, self.op, self.dtype):
            names = [name for name in axes if name in FEATURES]
            fits = lanes.judged.copy()
            for name in names:
                labels = FEATURES[name].labels
                fits &= np.isin(lanes[name], [labels.index(str(each)) for each in axes[name]])
            (places,) = np.nonzero(fits)
            rows = np.array([lanes[name][places] for name in names])
            yield places[np.unique(rows, axis=1, return_index=True)[1]]
