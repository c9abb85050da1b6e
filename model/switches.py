"""Which CTRL bit, trait or reading decides how a computation treats overflow and NaN."""

from functools import lru_cache

from ascert.model.ctrl import Ctrl
from ascert.model.numerics import e8m0
from ascert.model.numerics.arithmetic import Arithmetic
from ascert.model.numerics.conversion import Conversion
from ascert.model.trace import Trace
from ascert.spec import steps as st
from ascert.spec.dtypes import DType, is_integer
from ascert.spec.fields import FLOAT_SATURATION, GLOBAL, INTEGER_SATURATION, NAN_SATURATION
from ascert.spec.rulebook import Spec
from ascert.spec.schema import SaturationRule

CastOperation = Conversion | e8m0.ToE8m0 | e8m0.FromE8m0
_DIRECTED = ("FLOOR", "CEIL", "TRUNC", "ODD")
_OWN_SWITCH = {("half", "bfloat16_t"), ("hifloat8_t", "half")}


@lru_cache(maxsize=64)
def _table_rows(spec: Spec, results: str, sat_mode: st.SatMode) -> list[SaturationRule]:
    rows = spec.of_kind(SaturationRule)
    return [r for r in rows if r.results in (results, "any") and r.satMode in (sat_mode, None)]


class Switches:
    def __init__(self, trace: Trace, ctrl: Ctrl) -> None:
        self._trace, self._ctrl = trace, ctrl

    def for_cast(self, step: st.Cast) -> CastOperation:
        pair, trace = (step.srcType, step.dstType), self._trace
        if "fp8_e8m0_t" in pair:
            return self._to_e8m0() if step.dstType == "fp8_e8m0_t" else self._from_e8m0()
        mark = len(trace.now.rules)
        if step.satMode != "UNKNOWN":
            saturate = self._by_table(
                "integer" if is_integer(step.dstType) else "float", step.satMode
            )
        elif pair in _OWN_SWITCH:
            reading = trace.reading("open.cast-without-trait")
            applies = reading == "bit-48" or (reading == "gated" and self._is_global())
            saturate = applies and self._float_saturation()
        else:
            saturate = pair == ("int16_t", "uint32_t")
        keep_nan = saturate and self._keeps_nan(step.dstType)
        ieee = False
        if not saturate and pair == ("half", "int16_t"):
            saturate = trace.reading("open.half-int16-overflow") == "clamps"
        elif not saturate and step.satMode != "UNKNOWN" and not is_integer(step.dstType):
            ieee = step.roundMode in _DIRECTED and trace.reading("open.directed-overflow") == "ieee"
        keep_infinity = False
        if saturate and step.dstType == "hifloat8_t":
            keep_infinity = trace.data_reading("open.hifloat8-saturation") == "infinity"
        hybrid = step.roundMode == "HYBRID"
        nearest_at_top = hybrid and trace.data_reading("open.hybrid-top") == "nearest"
        deciding = self._deciding(mark)
        moves_up = False
        if hybrid and step.srcType == "float":
            moves_up = trace.reading("open.hybrid-exact") == "moves-up"
        return Conversion(
            *pair,
            step.roundMode,
            saturate,
            keep_nan,
            ieee_overflow=ieee,
            exact_moves_up=moves_up,
            keep_infinity=keep_infinity,
            nearest_at_top=nearest_at_top,
            deciding=deciding,
        )

    def for_vector(self, function: str, dtype: DType) -> Arithmetic:
        mark = len(self._trace.now.rules)
        if is_integer(dtype):
            saturate = self._integer_saturation()
        else:
            saturate = dtype == "half" and self._half_saturation()
        if saturate and function == "mul":
            saturate = self._trace.data_reading("open.mul-overflow") != "never"
        return Arithmetic(function, dtype, saturate, self._deciding(mark))

    def for_atomic(self, function: str, dtype: DType) -> Arithmetic:
        trace, saturate = self._trace, False
        mark = len(trace.now.rules)
        if is_integer(dtype) and function == "add":
            reading = trace.reading("open.atomic-int-overflow")
            saturate = reading == "clamps" or (reading == "bit-53" and self._integer_saturation())
        elif dtype == "half" or (
            dtype == "bfloat16_t" and trace.reading("open.atomic-bfloat16") == "as-half"
        ):
            saturate = self._half_saturation()
        return Arithmetic(function, dtype, saturate, self._deciding(mark))

    def _deciding(self, mark: int) -> tuple[str, ...]:
        """Takes back the rules noted since `mark`: they count only for elements that overflow."""
        now = self._trace.now
        rules = (*now.rules[mark:], *[field for field, _ in reversed(now.ctrl)])
        del now.rules[mark:]
        return rules

    def _by_table(self, results: str, sat_mode: st.SatMode) -> bool:
        for row in _table_rows(self._trace.spec, results, sat_mode):
            if all(self._ctrl.code(field) == code for field, code in row.when.items()):
                self._trace.now.rules.append(row.id)
                return row.saturates
        self._trace.leave_unjudged("model.no-saturation-row")
        return False

    def _is_global(self) -> bool:
        return self._ctrl.name(GLOBAL) == "global"

    def _float_saturation(self) -> bool:
        return self._ctrl.name(FLOAT_SATURATION) == "saturate"

    def _integer_saturation(self) -> bool:
        return self._ctrl.name(INTEGER_SATURATION) == "saturate"

    def _half_saturation(self) -> bool:
        reading = "bit-48" if self._is_global() else self._trace.reading("open.half-bit-60-clear")
        return self._float_saturation() if reading == "bit-48" else reading == "always"

    def _nan_kept(self) -> bool:
        return self._ctrl.name(NAN_SATURATION) == "keep"

    def _keeps_nan(self, dtype: DType) -> bool:
        if dtype not in self._trace.spec.fields[NAN_SATURATION].dtypes or not self._nan_kept():
            return False
        return (
            self._float_saturation() or self._trace.reading("open.bit-50-with-trait") == "applies"
        )

    def _to_e8m0(self) -> e8m0.ToE8m0:
        trace = self._trace
        mark = len(trace.now.rules)
        infinity: tuple[int, ...] = (e8m0.NAN, e8m0.MAX)
        nan: tuple[int, ...] = (e8m0.NAN,)
        if not self._is_global():
            nan += () if self._nan_kept() else (0,)
        elif self._float_saturation():
            infinity = (e8m0.MAX if trace.reading("open.e8m0-inf") == "max" else e8m0.NAN,)
            if not self._nan_kept() and trace.reading("open.e8m0-nan") == "zero":
                nan = (0,)
        return e8m0.ToE8m0(infinity, nan, self._deciding(mark))

    def _from_e8m0(self) -> e8m0.FromE8m0:
        trace = self._trace
        mark = len(trace.now.rules)
        least = e8m0.BFLOAT16_TINY if trace.reading("open.e8m0-code-0") == "tiny" else 0
        settled = self._is_global() and not self._float_saturation()
        zero = not settled and trace.reading("open.e8m0-code-ff") == "zero"
        return e8m0.FromE8m0(least, 0 if zero else e8m0.BFLOAT16_NAN, self._deciding(mark))
