"""The CTRL register and the calls that write it."""

from functools import lru_cache
from typing import NamedTuple

from ascert.model.expected import RegisterBits
from ascert.model.outcome import Violation
from ascert.model.trace import Trace
from ascert.spec import steps as st
from ascert.spec.fields import ATOMIC_OP, ATOMIC_TYPE, FLOAT_SATURATION, HIFLOAT8
from ascert.spec.intervals import short_number
from ascert.spec.rulebook import Spec
from ascert.spec.schema import FieldRule, bit_mask

_BIT_NAMES = ("startBit", "endBit")
_RESERVED_CODE = "open.reserved-code"


class RegisterLayout(NamedTuple):
    width: int
    default: int
    judged: int  # the bits of the documented fields
    whole: dict[tuple[int, int], FieldRule]
    partial: frozenset[tuple[int, int]]
    spans: dict[str, tuple[int, int]]  # field id -> low bit, mask


@lru_cache(maxsize=8)
def layout_of(spec: Spec) -> RegisterLayout:
    fields = spec.fields.values()
    whole = {field.bits: field for field in fields}
    atomic = spec.fields[ATOMIC_TYPE].mask | spec.fields[ATOMIC_OP].mask
    bits = [bit for bit in range(atomic.bit_length()) if atomic >> bit & 1]
    return RegisterLayout(
        width=spec.amounts["ctrl.get"],
        default=sum(field.default << field.bits[0] for field in fields),
        judged=sum(field.mask for field in fields),
        whole=whole,
        partial=frozenset((a, b) for a in bits for b in bits if a <= b) - whole.keys(),
        spans={field.id: (field.bits[0], field.mask) for field in fields},
    )


class Ctrl:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._fields = trace.spec.fields
        self._layout = layout_of(trace.spec)
        self.bits = self._layout.default
        self._written = 0  # the bits that some call has written
        self._unsettled = self._layout.spans[FLOAT_SATURATION][1]  # its power-on value is open
        self.history = ["ctrl.power-on"]  # the rules that led to this value, oldest first

    def code(self, field_id: str) -> int:
        """The field's value. The trace records that the field decided the present step."""
        low, mask = self._layout.spans[field_id]
        self._settle(mask)
        if not mask & self._written:
            self._trace.now.background += ("ctrl.power-on",)
        code = (self.bits & mask) >> low
        self._trace.now.ctrl += ((field_id, code),)
        return code

    def name(self, field_id: str) -> str:
        code = self._fields[field_id].codes.get(self.code(field_id))
        return code.name if code else "reserved"

    @property
    def has_spilled(self) -> bool:
        """Whether an oversize value has set bits outside the documented fields."""
        return bool(self.bits & ~self._layout.judged)

    def peek(self, field_id: str) -> int:
        """The field's value, without recording that it decided anything."""
        low, mask = self._layout.spans[field_id]
        return (self.bits & mask) >> low

    def written_code(self, field_id: str) -> int | None:
        """The field's value, or None if no call has written it since power-on."""
        return self.peek(field_id) if self._layout.spans[field_id][1] & self._written else None

    def get(self, step: st.GetCtrlSpr) -> None:
        trace, start, end = self._trace, step.startBit, step.endBit
        trace.now.rules.append("ctrl.get")
        if not 0 <= start <= end < self._layout.width:
            allowed = f"0 ≤ startBit ≤ endBit < {self._layout.width}"
            trace.refuse(Violation("ctrl.get", "bits", _BIT_NAMES, f"({start}, {end})", allowed))
        if trace.now.violations:
            return
        mask = bit_mask(start, end)
        self._settle(mask)
        trace.now.rules[:0] = dict.fromkeys(reversed(self.history))
        unjudged = (mask & ~self._layout.judged) >> start
        trace.now.expected = RegisterBits((self.bits & mask) >> start, unjudged, start, mask)

    def set(self, step: st.SetCtrlSpr) -> None:
        trace, start, value = self._trace, step.startBit, step.value
        trace.now.rules += ("ctrl.bits", "ctrl.value", "ctrl.support")
        self._check_pair(step)
        if not 0 <= start <= step.endBit < self._layout.width:
            return
        mask = bit_mask(start, step.endBit)
        field = self._layout.whole.get((start, step.endBit))
        if value < 0 or value << start > mask:
            allowed = f"[0, {mask >> start}]"
            oversize = Violation("ctrl.value", "range", ("value",), short_number(value), allowed)
            if trace.now.violations:
                trace.refuse(oversize)
            elif trace.contest("open.oversize-value", oversize) == "masked":
                value &= mask >> start
        elif field and value not in field.codes:
            allowed = ", ".join(map(str, field.codes))
            reserved = Violation("ctrl.value", "range", ("value",), str(value), allowed)
            trace.contest(_RESERVED_CODE, reserved)
        if trace.now.violations:
            return
        self._write(mask, (value << start) % (1 << self._layout.width), "ctrl.set")
        # Part of a field, or a value that spills over, can leave a reserved code behind.
        is_indirect = trace.now.contested and trace.now.contested[-1] != _RESERVED_CODE
        if is_indirect and self._holds_reserved_code() and trace.refuses(_RESERVED_CODE):
            trace.leave_unjudged("model.indirect-reserved-code")

    def reset(self, step: st.ResetCtrlSpr) -> None:
        trace, pair = self._trace, (step.startBit, step.endBit)
        trace.now.rules += ("ctrl.reset", "ctrl.bits")
        self._check_pair(step)
        if pair == self._fields[HIFLOAT8].bits:
            trace.contest("open.reset-45", Violation("ctrl.reset", "bits", _BIT_NAMES, str(pair)))
        if not trace.now.violations:
            self._write(bit_mask(*pair), self._layout.default & bit_mask(*pair), "ctrl.reset")

    def init(self) -> None:
        mask = ~self._layout.spans[FLOAT_SATURATION][1]
        self._write(mask, self._layout.default & mask, "ctrl.init")

    def set_atomic(self, step: st.AtomicSetter) -> None:
        if not self._trace.now.violations:
            self._write_code(ATOMIC_TYPE, step.dtype, "atomic.setters")
            if function := st.op_of(step).function:
                self._write_code(ATOMIC_OP, function, "atomic.setters")

    def disable_atomic(self) -> None:
        if self.peek(ATOMIC_OP) and self._trace.reading("open.disable-atomic") == "cleared":
            self._write(self._layout.spans[ATOMIC_OP][1], 0, "atomic.disable")
        self._write_code(ATOMIC_TYPE, "disabled", "atomic.disable")

    def _check_pair(self, step: st.SetCtrlSpr | st.ResetCtrlSpr) -> None:
        pair = (step.startBit, step.endBit)
        if pair not in self._layout.whole:
            allowed = ", ".join(map(str, self._layout.whole))
            violation = Violation("ctrl.bits", "bits", _BIT_NAMES, str(pair), allowed)
            if pair in self._layout.partial:
                self._trace.contest("open.partial-field", violation)
            else:
                self._trace.refuse(violation)

    def _holds_reserved_code(self) -> bool:
        return any(self.peek(key) not in field.codes for key, field in self._fields.items())

    def _write_code(self, field_id: str, name: str, rule: str) -> None:
        field = self._fields[field_id]
        if all(code.name != name for code in field.codes.values()):
            self._trace.leave_unjudged("model.no-code", name=name, field=field.label)
            return
        self._write(field.mask, field.code_of(name) << field.bits[0], rule)

    def _write(self, cleared: int, ored: int, rule: str) -> None:
        self.bits = self.bits & ~cleared | ored
        self._written |= cleared | ored
        self._trace.now.ctrl_written |= (cleared | ored) % (1 << self._layout.width)
        rules, written = self._trace.now.rules, [rule]
        if self._trace.consulted:
            written += [point for point in rules if point.startswith("open.")]
        if self.history[-1:] != written:
            self.history = [earlier for earlier in self.history if earlier not in written] + written
        rules.append(rule)

    def _settle(self, mask: int) -> None:
        """Consults the open point on CTRL[48] at power-on, if the bit is read before any write."""
        if mask & self._unsettled & ~self._written:
            if self._trace.reading("open.power-on-48") == "one":
                self.bits |= self._unsettled
            self._unsettled = 0
