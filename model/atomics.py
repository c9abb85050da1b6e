"""Atomic writes to GM, and the flush that they need before the saturation mode changes."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ascert.model.ctrl import Ctrl
from ascert.model.expected import ANY_NAN, ANY_ZERO, Elements
from ascert.model.memory import KNOWN, UNKNOWN, Memory
from ascert.model.numerics.arithmetic import Arithmetic
from ascert.model.numerics.formats import BITS_DTYPE, Bits, Mask, decode, flush_subnormals
from ascert.model.outcome import Transfer
from ascert.model.switches import Switches
from ascert.model.trace import Trace
from ascert.spec.dtypes import ARRAY_TYPE, SIZE, DType, is_integer
from ascert.spec.fields import ATOMIC_OP, ATOMIC_TYPE, FLOAT_SATURATION

Combine = Callable[[Memory, bytearray], bytearray]
SUBNORMALS = "open.atomic-subnormals"


class Atomics:
    def __init__(self, trace: Trace, ctrl: Ctrl, switches: Switches) -> None:
        self._trace, self._ctrl, self._switches = trace, ctrl, switches
        self._mode_field = trace.spec.fields[FLOAT_SATURATION]
        self.left_loose_elements = False
        self.unflushed = False
        # Addresses of unflushed elements whose value depends on the saturation mode.
        self._mode_bound: set[int] = set()

    @property
    def are_on(self) -> bool:
        code = self._trace.spec.fields[ATOMIC_TYPE].codes.get(self._ctrl.peek(ATOMIC_TYPE))
        return not code or code.name != "disabled"

    def plan(self, dtype: DType, transfer: Transfer, takes_atomics: bool) -> Combine | None:
        """Returns how this transfer combines with what GM holds, or None if it just overwrites."""
        trace, ctrl = self._trace, self._ctrl
        if len(ctrl.history) == 1 and not self.are_on:  # CTRL is as it was at power-on
            if takes_atomics:
                trace.now.background += ("ctrl.power-on",)
            return None
        kind, function = ctrl.name(ATOMIC_TYPE), ctrl.name(ATOMIC_OP)
        if "reserved" in (kind, function):
            trace.leave_unjudged("model.reserved-atomic")
        elif kind == "disabled":
            causes = [rule for rule in ctrl.history if rule in ("atomic.disable", "ctrl.init")]
            transfer.value_rules = tuple(causes) if function == "add" else (*causes, ATOMIC_OP)
        elif not takes_atomics:
            transfer.value_rules = ("atomic.gm-only",)
        elif kind != dtype:
            trace.leave_unjudged("model.atomic-type-mismatch", dtype=dtype, atomic=kind)
        elif not transfer.destination.is_aligned(SIZE[dtype]):
            trace.leave_unjudged("model.atomic-unaligned")
        else:
            operation = self._switches.for_atomic(function, dtype)
            transfer.value_rules = ("atomic.apply", ATOMIC_TYPE, ATOMIC_OP)
            if "atomic.setters" in ctrl.history:
                transfer.value_rules += ("atomic.setters",)
            if function == "add" and not is_integer(dtype):
                transfer.value_rules += ("atomic.float",)
            if trace.dry and not is_integer(dtype):  # a dry run cannot tell if there are subnormals
                trace.data_reading(SUBNORMALS)
            return partial(self._combine, operation, transfer)
        return _make_unknown if trace.now.outside and takes_atomics else None

    def flush(self) -> None:
        self._trace.now.rules.append("ctrl.flush")
        self.unflushed = False
        self._mode_bound.clear()

    def mode_changed(self, gm: Memory) -> None:
        """Makes unknown the unflushed elements that the two modes would give differently."""
        self._trace.warn("model.flush-hazard", field=self._mode_field.label)
        for addr in self._mode_bound:
            gm.forget(addr, SIZE["half"])
        self.flush()

    @np.errstate(all="ignore")
    def _combine(
        self, operation: Arithmetic, transfer: Transfer, gm: Memory, new: bytearray
    ) -> bytearray:
        dtype, region = operation.result_type, transfer.destination
        size, cells = SIZE[dtype], gm.gather(transfer.destination)
        (left, left_known), (right, right_known) = _split(cells, dtype), _split(new, dtype)
        operands = left, right
        plain = operation.unsaturated(left, right)
        result = operation.finish(plain)
        known = left_known & right_known
        if not is_integer(dtype) and self._flushes(transfer, dtype, known, left, right, result):
            left, right = flush_subnormals(left, dtype), flush_subnormals(right, dtype)
            plain = operation.unsaturated(left, right)
            result = flush_subnormals(operation.finish(plain), dtype)
        flags = np.repeat(np.where(known, KNOWN, UNKNOWN).astype(np.uint8), size).reshape(-1, size)
        if is_integer(dtype):
            special = plain != result.view(ARRAY_TYPE[dtype])
        else:
            special = ~np.isfinite(plain)
            if operation.function == "add":
                loose, code = np.isnan(plain), (ANY_ZERO if operation.saturate else ANY_NAN)[dtype]
            else:  # no source gives the maximum or minimum with a NaN, or of +0 and -0
                flags[np.isnan(plain)] = UNKNOWN
                loose = (decode(left, dtype) == 0) & (decode(right, dtype) == 0) & (left != right)
                code = ANY_ZERO[dtype]
            if loose.any():
                flags[loose & known] = code + np.arange(size)
                self.left_loose_elements = True
        follows_mode = FLOAT_SATURATION in operation.deciding
        if dtype == "half":  # even under a reading by which another bit decides
            follows_mode = self._mode_field.governs(dtype)
        self.unflushed |= follows_mode
        if special.any():
            if operation.saturate and not is_integer(dtype):
                transfer.value_rules += ("atomic.half-saturation",)
            transfer.value_rules += operation.deciding
            if follows_mode:
                block, offset = np.divmod(np.flatnonzero(special) * size, region.length)
                offsets = region.offsets()[block] + offset
                self._mode_bound.update(region.addr + at for at in offsets.tolist())
        transfer.combined = Elements(operation, operands, result)
        cells[::2], cells[1::2] = result.tobytes(), flags.tobytes()
        return cells

    def _flushes(self, transfer: Transfer, dtype: DType, known: Mask, *arrays: Bits) -> bool:
        """Whether subnormals become zero. The open point is consulted only if there is one."""
        bits = np.stack(arrays)
        if not ((flush_subnormals(bits, dtype) != bits) & known).any():
            return False
        reading = self._trace.data_reading(SUBNORMALS)
        if reading:
            transfer.value_rules += (SUBNORMALS,)
        return reading == "flushed"


def _split(cells: bytearray, dtype: DType) -> tuple[Bits, Mask]:
    """Splits cells into the elements, and a mask of those whose bytes are all known."""
    flags = np.frombuffer(cells[1::2], BITS_DTYPE[dtype])
    return np.frombuffer(cells[::2], BITS_DTYPE[dtype]), flags == 256 ** SIZE[dtype] - 1


def _make_unknown(gm: Memory, new: bytearray) -> bytearray:
    new[1::2] = bytes(len(new) // 2)
    return new
