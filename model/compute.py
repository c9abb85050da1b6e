"""The steps that carry their operands inline: Cast, Add, Sub, Mul and Mmad."""

import numpy as np

from ascert.model.constraints import check_type
from ascert.model.ctrl import Ctrl
from ascert.model.expected import Elements
from ascert.model.numerics.arithmetic import Arithmetic
from ascert.model.numerics.formats import BITS_DTYPE, NATIVE_DTYPE, as_bits, decode
from ascert.model.numerics.mmad import MatrixProduct, is_exact_in_any_order, read_as
from ascert.model.outcome import Violation
from ascert.model.switches import CastOperation, Switches
from ascert.model.trace import Trace
from ascert.spec import steps as st
from ascert.spec.fields import HIFLOAT8
from ascert.spec.schema import OperandsRule


class Compute:
    def __init__(self, trace: Trace, ctrl: Ctrl, switches: Switches) -> None:
        self._trace, self._ctrl, self._switches = trace, ctrl, switches

    def resolve(self, step: st.Cast | st.Elementwise) -> CastOperation | Arithmetic | None:
        """The pure function that the step is under the present CTRL; None if it is invalid."""
        trace = self._trace
        if isinstance(step, st.Cast):
            trace.now.rules.append("cast.pairs")
            modes, has_trait = trace.spec.casts.get((step.srcType, step.dstType), ((), False))
            if step.roundMode in modes and has_trait == (step.satMode != "UNKNOWN"):
                return self._switches.for_cast(step)
            shown = f"{step.srcType} → {step.dstType}, {step.roundMode}, {step.satMode}"
            allowed = "/".join(modes) + (", SAT/NO_SAT" if has_trait else ", UNKNOWN")
            trace.refuse(
                Violation("cast.pairs", "unsupported", (), shown, allowed if modes else "")
            )
        else:
            op = st.op_name(step)
            rule = "arith.mul-types" if op == "Mul" else "arith.add-types"
            if check_type(trace, rule, op, step.dtype):
                return self._switches.for_vector(op.lower(), step.dtype)
        trace.leave_unjudged("model.only-sent-valid", op=st.op_name(step))
        return None

    def elementwise(self, step: st.Cast | st.Elementwise) -> None:
        operation = self.resolve(step)
        if operation and not self._trace.dry:
            if isinstance(step, st.Cast):
                dtype, texts = step.srcType, [step.src]
            else:
                dtype, texts = step.dtype, [getattr(step, name) for name in st.op_of(step).vectors]
            operands = tuple([as_bits(bytes.fromhex(text), dtype) for text in texts])
            self._trace.now.expected = Elements(operation, operands, operation.apply(*operands))

    def mmad(self, step: st.Mmad) -> None:
        trace, types = self._trace, (step.aType, step.bType)
        trace.now.rules.append("mmad.product")
        table = trace.spec.rule("mmad.product", OperandsRule).operands
        result_type = next((result for a, b, result in table if (a, b) == types), None)
        if result_type is None or not step.m * step.n * step.k:
            trace.refuse(Violation("mmad.product", "unsupported", (), " × ".join(types)))
            trace.leave_unjudged("model.only-sent-valid", op="Mmad")
            return
        trace.spend("limit.products", step.m * step.n * step.k)
        field, code = trace.spec.fields[HIFLOAT8], self._ctrl.code(HIFLOAT8)
        bears_on_it = field.codes[code].name == "hifloat8" or set(types) <= set(field.dtypes)
        types = read_as(trace.spec, *types, code)
        a = decode(as_bits(bytes.fromhex(step.a), types[0]), types[0]).reshape(step.m, step.k)
        b = decode(as_bits(bytes.fromhex(step.b), types[1]), types[1]).reshape(step.k, step.n)
        if result_type == "float" and not is_exact_in_any_order(a, b):
            trace.leave_unjudged("model.inexact-mmad")
        with np.errstate(all="ignore"):
            bits = (a @ b).astype(NATIVE_DTYPE[result_type]).view(BITS_DTYPE[result_type])
        operation = MatrixProduct(result_type, (HIFLOAT8,) * bears_on_it)
        trace.now.expected = Elements(operation, (), bits.ravel())
