"""The reference model: one program, one step at a time, under one choice of readings."""

from collections.abc import Callable, Mapping
from typing import Any

from ascert.model.atomics import Atomics
from ascert.model.compute import Compute
from ascert.model.constraints import check_call
from ascert.model.ctrl import Ctrl
from ascert.model.dma import Dma
from ascert.model.loop_state import LoopState
from ascert.model.loops import Loops
from ascert.model.outcome import Outcome, Violation
from ascert.model.padding import Padding
from ascert.model.switches import Switches
from ascert.model.trace import Trace
from ascert.spec import steps as st
from ascert.spec.fields import ATOMIC_TYPE, FLOAT_SATURATION
from ascert.spec.language import Note, note
from ascert.spec.protocol import MAIN_PRODUCT
from ascert.spec.rulebook import Spec
from ascert.spec.schema import SupportRule

Registers = list[dict[str, Any]]
_STAGED_IN_L1 = ("CopyOut", "Mmad")  # the rule `l1.staging`


class Machine:
    """Starts from power-on. A refused step changes nothing, and the program may go on."""

    def __init__(
        self,
        spec: Spec,
        readings: Mapping[str, str] | None = None,
        product: str = MAIN_PRODUCT,
        dry: bool = False,
    ) -> None:
        self.trace = trace = Trace(spec, readings or {}, dry)
        self.ctrl = Ctrl(trace)
        self.loops = Loops(trace)
        self.padding = Padding(trace)
        self.switches = switches = Switches(trace, self.ctrl)
        self.atomics = Atomics(trace, self.ctrl, switches)
        self.dma = Dma(trace, self.loops, self.padding, self.atomics)
        self.compute = Compute(trace, self.ctrl, switches)
        self._stateful = self.ctrl, self.loops, self.loops.state, self.padding, self.atomics
        self._product = product
        self._lacking = spec.lacking(product)

    def step(self, step: st.Step) -> Outcome:
        """Raises `WorkLimitError` before doing any work that is past a limit."""
        trace = self.trace
        outcome = trace.now = Outcome()
        op, family, follows_ctrl, handler = _DISPATCH[type(step)]
        if path := st.extension_path_of(step):
            if not trace.needs(path.extension):
                return outcome
            basis = "memory.ub" if family == "back-door" else "loop.type"
            outcome.background += (trace.spec.rule_on(path.name, basis),)
        if self._lacking and not self._has_call(op, step):
            return outcome
        if follows_ctrl and self.ctrl.has_spilled:
            trace.leave_unjudged("model.spilled")
        if op in trace.spec.checked_ops:
            check_call(trace, op, step)
        mode_before = self.ctrl.peek(FLOAT_SATURATION) if self.atomics.unflushed else None
        handler(self, step)
        if op in _STAGED_IN_L1:
            self.dma.memories["L1"].clear()
        outcome.register, outcome.looped = self.ctrl.bits, self.loops.paths_on
        if family != "back-door":
            trace.last_call = step
        if self.atomics.unflushed and mode_before not in (None, self.ctrl.peek(FLOAT_SATURATION)):
            self.atomics.mode_changed(self.dma.memories["GM"])
        return outcome

    def registers(self) -> Registers:
        """A copy of all the machine's state except the memories."""
        return [_values(vars(part)) for part in self._stateful]

    def load(self, registers: Registers) -> None:
        for part, values in zip(self._stateful, registers, strict=True):
            vars(part).update(_values(values))

    def is_like(self, other: "Machine") -> bool:
        memories = zip(self.dma.memories.values(), other.dma.memories.values(), strict=True)
        return self.registers() == other.registers() and all(a.is_like(b) for a, b in memories)

    def state_left_on(self) -> list[Note]:
        """Warnings for what the next kernel would inherit."""
        left = [note("model.loop-left-on", path=p) for p in self.loops.paths_on]
        if self.atomics.are_on:
            left.append(note("model.atomics-left-on"))
        return left + [
            note("model.field-left-changed", field=field.label, code=code, default=field.default)
            for key, field in self.trace.spec.fields.items()
            if key != ATOMIC_TYPE
            and (code := self.ctrl.written_code(key)) not in (None, field.default)
        ]

    def init_soc_state(self, step: st.InitSocState) -> None:
        self.ctrl.init()
        self.loops.init(step)
        self.padding.forget_value()

    def _has_call(self, op: str, step: st.Step) -> bool:
        """Whether to run the step. If the product lacks the call, this refuses it."""
        trace, rule = self.trace, self._lacking.get(op)
        if rule is None:
            if "SetCtrlSpr" in self._lacking and "SetLoopModePara" in self._lacking:
                trace.leave_unjudged("model.other-product", op=op, product=self._product)
            return True
        having = [name for name, has in trace.spec.rule(rule, SupportRule).products.items() if has]
        violation = Violation(rule, "unsupported", (), self._product, ", ".join(having))
        trace.now.rules.append(rule)
        point = trace.spec.points["open.a2-a3"]
        if isinstance(step, st.SetCtrlSpr) and self._product in point.products:
            if (step.startBit, step.endBit) == trace.spec.fields[FLOAT_SATURATION].bits:
                trace.contest(point.id, violation)
                return not trace.now.violations
            trace.refuse(violation)
            if not trace.refuses(point.id):  # the call exists, so the bits may be blamed instead
                trace.refuse(Violation(rule, "bits", ("startBit", "endBit")))
        else:
            trace.refuse(violation)
        return False


def _values(attributes: Mapping[str, Any]) -> dict[str, Any]:
    """Copies the attributes that hold state, and skips references to other parts of the machine."""
    return {
        name: value.copy() if type(value) in (list, dict, set) else value
        for name, value in attributes.items()
        if type(value) not in (Trace, Ctrl, Switches, LoopState)
    }


_Handler = Callable[[Machine, Any], None]
_BY_FAMILY: dict[st.Family, _Handler] = {
    "atomic-setter": lambda m, step: m.ctrl.set_atomic(step),
    "copy": lambda m, step: m.dma.copy(step),
    "cast": lambda m, step: m.compute.cast(step),
    "elementwise": lambda m, step: m.compute.elementwise(step),
    "matrix": lambda m, step: m.compute.mmad(step),
}
_BY_STEP: dict[type, _Handler] = {
    st.Write: lambda m, step: m.dma.write(step),
    st.Fill: lambda m, step: m.dma.fill(step),
    st.Read: lambda m, step: m.dma.read(step),
    st.SetCtrlSpr: lambda m, step: m.ctrl.set(step),
    st.GetCtrlSpr: lambda m, step: m.ctrl.get(step),
    st.ResetCtrlSpr: lambda m, step: m.ctrl.reset(step),
    st.InitSocState: Machine.init_soc_state,
    st.SetLoopModePara: lambda m, step: m.loops.set(step),
    st.ResetLoopModePara: lambda m, step: m.loops.reset(step),
    st.SetPadValue: lambda m, step: m.padding.set_value(step),
    st.DisableDmaAtomic: lambda m, step: m.ctrl.disable_atomic(),
    st.DataCacheCleanAndInvalid: lambda m, step: m.atomics.flush(),
    st.CopyOut: lambda m, step: m.dma.copy_out(step, m.switches),
}
# An op with no handler, of its own or of its family, raises KeyError here on import.
_DISPATCH = {
    op.step: (op.name, op.family, op.follows_ctrl, _BY_STEP.get(op.step) or _BY_FAMILY[op.family])
    for op in st.OPS.values()
}
