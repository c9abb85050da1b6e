"""The fill around copied blocks, and the SetPadValue state that it can come from."""

from typing import Literal

import numpy as np

from ascert.model.memory import known_cells
from ascert.model.outcome import Transfer, Violation
from ascert.model.trace import Trace
from ascert.spec import steps as st
from ascert.spec.paths import PATHS
from ascert.spec.schema import RangeRule

FillSource = int | Literal["first-element", "undefined"]


class Padding:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._in_force: st.SetPadValue | None = None
        self._ever_set = False

    def set_value(self, step: st.SetPadValue) -> None:
        trace = self._trace
        trace.now.rules.insert(0, "pad.set-value")
        wide = trace.spec.rule("pad.wide-value.range", RangeRule)
        if step.dtype in wide.dtypes and step.paddingValue > wide.interval.high:
            shown = str(step.paddingValue)
            violation = Violation(wide.id, "range", ("paddingValue",), shown, wide.range)
            trace.refuse_unjudged("SetPadValue", violation)
        if not trace.now.violations:
            self._in_force, self._ever_set = step, True

    def forget_value(self) -> None:
        self._in_force = None

    def choose(self, step: st.DataCopyPad, transfer: Transfer) -> FillSource:
        """Says where this copy's fill comes from, and records its rules in the transfer."""
        in_force = self._in_force if self._in_force and self._in_force.dtype == step.dtype else None
        path = PATHS[step.type]
        if step.isPad:
            transfer.fill_rules = (self._trace.spec.rule_on(step.type, "pad.value"),)
            # The vendor's header passes the value through the register of the default fill, which
            # this path lacks.
            self._trace.doubtful_fill |= not path.has_default_fill
            return step.paddingValue or 0
        if step.mode == "Compact" or not path.has_default_fill:
            return "undefined"
        if step.leftPadding or step.rightPadding:
            transfer.fill_rules = ("pad.set-value",) if in_force else ()
            return in_force.paddingValue if in_force else "undefined"
        if step.dtype in self._trace.spec.rule("pad.wide-value.range", RangeRule).dtypes:
            return "undefined"
        if in_force:
            transfer.fill_rules = ("open.pad-value-or-first",)
            reading = self._trace.data_reading("open.pad-value-or-first")
            return in_force.paddingValue if reading == "pad-value" else "first-element"
        if self._ever_set:
            return "undefined"
        transfer.fill_rules = ("pad.first-element",)
        self._trace.needs_power_on = True
        return "first-element"


def pad_blocks(cells: bytearray, transfer: Transfer, fill: FillSource, size: int) -> bytearray:
    """Adds the fill around each block of data. `size` is that of an element."""
    if (transfer.data_length | transfer.destination.length) % size:  # only under an amended spec
        fill, size = "undefined", 1
    region, element = transfer.destination, f"V{2 * size}"
    data = np.frombuffer(cells, element).reshape(region.blocks, -1)
    padded = bytearray(2 * region.blocks * region.length)
    rows = np.frombuffer(padded, element).reshape(region.blocks, -1)
    first, past = transfer.left // size, transfer.left // size + data.shape[1]
    rows[:, first:past] = data
    if fill != "undefined":
        pattern = data[:, :1]
        if isinstance(fill, int):
            pattern = np.frombuffer(known_cells(fill.to_bytes(size, "little")), element)
        rows[:, :first] = rows[:, past:] = pattern
    return padded
