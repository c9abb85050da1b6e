"""The steps that carry their operands inline: Cast, the elementwise ops and Mmad."""

from collections.abc import Mapping

import numpy as np

from ascert.model.ctrl import Ctrl
from ascert.model.expected import Elements
from ascert.model.fixpipe import CUBE
from ascert.model.numerics.conversion import saturated
from ascert.model.numerics.environment import check_float_modes
from ascert.model.numerics.formats import BITS_DTYPE, NATIVE_DTYPE, Bits, as_bits, decode
from ascert.model.numerics.four_bit import NIBBLE_RULE, rule_for_pair
from ascert.model.numerics.mmad import MatrixProduct, exact_sums, overflows
from ascert.model.outcome import Violation
from ascert.model.switches import ElementOperation, Switches, read_as
from ascert.model.trace import Trace
from ascert.spec import steps as st
from ascert.spec.dtypes import has_four_bits
from ascert.spec.fields import HIFLOAT8
from ascert.spec.program import four_bit_problem
from ascert.spec.schema import OperandsRule


def operands_of(step: st.Step | st.Elementwise, arrays: Mapping[str, Bits]) -> tuple[Bits, ...]:
    """Each operand, with a scalar repeated for every element. `arrays` stand in for hex fields."""
    operands: list[Bits] = []
    for name, type_field in st.op_of(step).operands.items():
        value, kind = getattr(step, name), BITS_DTYPE[getattr(step, type_field)]
        if name in arrays:
            operands.append(np.ascontiguousarray(arrays[name]).ravel().view(kind))
        elif isinstance(value, str):
            operands.append(np.frombuffer(bytes.fromhex(value), kind))
        elif arrays:  # which may be long, so the scalar is stored once
            scalar = np.array(value, kind)
            operands.append(np.ndarray(operands[0].shape, kind, scalar, strides=(0,)))
        else:
            operands.append(np.full(operands[0].size, value, kind))
    return tuple(operands)


class Compute:
    def __init__(self, trace: Trace, ctrl: Ctrl, switches: Switches) -> None:
        self._trace, self._ctrl, self._switches = trace, ctrl, switches

    def cast(self, step: st.Cast) -> None:
        trace, pair = self._trace, (step.srcType, step.dstType)
        if has_four_bits(*pair) and not self._takes_four_bits(step):
            return
        rule = rule_for_pair("cast.pairs", *pair)
        trace.now.rules.append(rule)
        modes, takes_sat_mode = trace.spec.casts.get(pair, ((), False))
        if step.roundMode in modes and takes_sat_mode == (step.satMode != "UNKNOWN"):
            self._expect(step, self._switches.for_cast(step))
            return
        shown = f"{step.srcType} → {step.dstType}, {step.roundMode}, {step.satMode}"
        sat_modes = "SAT/NO_SAT" if takes_sat_mode else "UNKNOWN"
        allowed = f"{'/'.join(modes)}, {sat_modes}" if modes else ""
        trace.refuse_unjudged("Cast", Violation(rule, "unsupported", (), shown, allowed))

    def _takes_four_bits(self, step: st.Cast) -> bool:
        """A step that was not read from a file has not been checked yet."""
        now = self._trace.now
        if self._trace.needs("four-bit"):
            now.outside = now.outside or four_bit_problem(step)
            now.background += (NIBBLE_RULE,) if has_four_bits(step.dstType) else ()
        return not now.outside

    def elementwise(self, step: st.Elementwise) -> None:
        trace, op = self._trace, st.op_of(step)
        if op.extension:
            trace.extensions.add(op.extension)
        if not trace.spec.has_op(op.name):
            trace.leave_unjudged("model.later-op", op=op.name)
        elif not trace.now.violations:
            self._expect(step, self._switches.for_vector(op, step.dtype))

    def mmad(self, step: st.Mmad) -> None:
        trace, types = self._trace, (step.aType, step.bType)
        trace.now.rules.append("mmad.product")
        table = trace.spec.rule("mmad.product", OperandsRule).operands
        result_type = next((result for a, b, result in table if (a, b) == types), None)
        if result_type is None or 0 in (step.m, step.n, step.k):
            violation = Violation("mmad.product", "unsupported", (), " × ".join(types))
            trace.refuse_unjudged("Mmad", violation)
        if result_type is None or trace.now.violations:
            return
        check_float_modes()
        trace.spend("limit.products", step.m * step.n * step.k)
        field, code = trace.spec.fields[HIFLOAT8], self._ctrl.code(HIFLOAT8)
        field_matters = field.codes[code].name == "hifloat8" or all(map(field.governs, types))
        a_type, b_type = read_as(trace.spec, *types, code)
        a = decode(as_bits(bytes.fromhex(step.a), a_type), a_type).reshape(step.m, step.k)
        b = decode(as_bits(bytes.fromhex(step.b), b_type), b_type).reshape(step.k, step.n)
        deciding: tuple[str, ...] = (HIFLOAT8,) if field_matters else ()
        with np.errstate(all="ignore"):
            sums = a @ b
            if result_type == "float" and not (exact := exact_sums(a, b)).all():
                is_settled = (exact | overflows(a, b, a_type, b_type)).all()
                if not (is_settled and CUBE in trace.spec.extensions):
                    trace.leave_unjudged("model.inexact-mmad")
                else:
                    saturate, rules = self._switches.for_overflowing_product()
                    sums = saturated(sums, result_type) if saturate else sums
                    deciding = (*rules, *deciding)
            bits = sums.astype(NATIVE_DTYPE[result_type]).view(BITS_DTYPE[result_type])
        trace.now.expected = Elements(MatrixProduct(result_type, deciding), (), bits.ravel())

    def _expect(self, step: st.Cast | st.Elementwise, operation: ElementOperation) -> None:
        self.last_operation = operation  # for callers that bring their operands as arrays
        if not self._trace.dry:
            operands = operands_of(step, {})
            self._trace.now.expected = Elements(operation, operands, operation.apply(*operands))
