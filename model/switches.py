"""Which CTRL bit, satMode or reading decides how a computation treats overflow and NaN."""

from functools import lru_cache

from ascert.model.ctrl import Ctrl
from ascert.model.fixpipe import CUBE, FixpipeConversion
from ascert.model.numerics import e8m0
from ascert.model.numerics.arithmetic import Arithmetic
from ascert.model.numerics.conversion import Conversion
from ascert.model.numerics.four_bit import FourBitConversion
from ascert.model.numerics.mmad import OVERFLOW_RULES
from ascert.model.trace import Trace
from ascert.spec import steps as st
from ascert.spec.dtypes import FP4_DTYPES, DType, has_four_bits, is_integer
from ascert.spec.fields import (
    ATOMIC_OP,
    ATOMIC_TYPE,
    FLOAT_SATURATION,
    GLOBAL,
    HIFLOAT8,
    INTEGER_SATURATION,
    NAN_SATURATION,
)
from ascert.spec.rulebook import Spec
from ascert.spec.schema import SaturationRule

ElementOperation = Arithmetic | Conversion | e8m0.ToE8m0 | e8m0.FromE8m0
_DIRECTED = ("FLOOR", "CEIL", "TRUNC", "ODD")
_MUL_OVERFLOW, _ABS_NEG_MIN = "open.mul-overflow", "open.abs-neg-min"
_FLOAT_CASTS_WITHOUT_SAT_MODE = {("half", "bfloat16_t"), ("hifloat8_t", "half")}


def read_as(spec: Spec, a: DType, b: DType, code: int) -> tuple[DType, DType]:
    """The types that Mmad takes its operands to be, when the hifloat8 field holds `code`."""
    field = spec.fields[HIFLOAT8]
    reinterpreted = field.codes[code].name == "hifloat8" and field.governs(a) and field.governs(b)
    return ("hifloat8_t", "hifloat8_t") if reinterpreted else (a, b)


@lru_cache(maxsize=64)
def table_rows(spec: Spec, result: DType, sat_mode: st.SatMode) -> list[SaturationRule]:
    rows, kind = spec.of_kind(SaturationRule), "integer" if is_integer(result) else "float"
    return [r for r in rows if r.results in (kind, "any") and r.satMode in (sat_mode, None)]


def _applies_to(spec: Spec, point: str, op: st.Op) -> bool:
    """Whether the rules have this open point, and it is about this op."""
    return point in spec.points and op.name in spec.points[point].calls


class Switches:
    def __init__(self, trace: Trace, ctrl: Ctrl) -> None:
        self._trace, self._ctrl, self._fields = trace, ctrl, trace.spec.fields

    def for_cast(self, step: st.Cast) -> ElementOperation:
        pair, trace = (step.srcType, step.dstType), self._trace
        if "fp8_e8m0_t" in pair:
            return self._to_e8m0() if step.dstType == "fp8_e8m0_t" else self._from_e8m0()
        mark, field = len(trace.now.rules), st.op_of(step).saturation_field(step.dstType)
        if step.satMode != "UNKNOWN":
            saturate = self._by_table(field, step.dstType, step.satMode)
        elif pair in _FLOAT_CASTS_WITHOUT_SAT_MODE:
            reading = trace.reading("open.cast-without-trait")
            applies = reading == "bit-48" or (reading == "gated" and self._is_global())
            saturate = applies and self._field_is(field, "saturate", step.dstType)
        else:
            saturate = pair == ("int16_t", "uint32_t") or step.dstType in FP4_DTYPES
        keep_nan = saturate and self._keeps_nan(step.dstType)
        ieee = False
        if not saturate and pair == ("half", "int16_t"):
            saturate = trace.data_reading("open.half-int16-overflow") == "clamps"
        elif not saturate and step.satMode != "UNKNOWN" and not is_integer(step.dstType):
            ieee = (
                step.roundMode in _DIRECTED
                and trace.data_reading("open.directed-overflow") == "ieee"
            )
        keep_infinity = False
        if saturate and step.dstType == "hifloat8_t":
            keep_infinity = trace.data_reading("open.hifloat8-saturation") == "infinity"
        hybrid = step.roundMode == "HYBRID"
        nearest_at_top = hybrid and trace.data_reading("open.hybrid-top") == "nearest"
        deciding = self._take_deciding_rules(mark)
        moves_up = False
        if hybrid and step.srcType == "float":
            moves_up = trace.data_reading("open.hybrid-exact") == "moves-up"
        conversion = FourBitConversion if has_four_bits(*pair) else Conversion
        return conversion(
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

    def for_vector(self, op: st.Op, dtype: DType) -> Arithmetic:
        trace = self._trace
        mark = len(trace.now.rules)
        saturate = self._arithmetic_saturates(op.saturation_field(dtype), dtype)
        if saturate and _applies_to(trace.spec, _MUL_OVERFLOW, op):
            saturate = trace.data_reading(_MUL_OVERFLOW) != "never"
        if saturate and is_integer(dtype) and _applies_to(trace.spec, _ABS_NEG_MIN, op):
            saturate = trace.data_reading(_ABS_NEG_MIN) == "clamps"
        return Arithmetic(op.function, dtype, saturate, self._take_deciding_rules(mark))

    def for_atomic(self, function: str, dtype: DType) -> Arithmetic:
        trace, saturate = self._trace, False
        mark = len(trace.now.rules)
        if is_integer(dtype) and function == "add":
            reading = trace.data_reading("open.atomic-int-overflow")
            saturate = reading == "clamps"
            if reading == "bit-53":
                saturate = self._arithmetic_saturates(INTEGER_SATURATION, dtype)
        elif dtype == "half" or (
            dtype == "bfloat16_t" and trace.reading("open.atomic-bfloat16") == "as-half"
        ):
            saturate = self._arithmetic_saturates(FLOAT_SATURATION, "half")
        return Arithmetic(function, dtype, saturate, self._take_deciding_rules(mark))

    def for_overflowing_product(self) -> tuple[bool, tuple[str, ...]]:
        """Whether Mmad saturates, and the rules that say so. The global bit plays no part."""
        mark = len(self._trace.now.rules)
        self._trace.needs(CUBE)
        mode = self._ctrl.name(FLOAT_SATURATION)
        return mode == "saturate", (OVERFLOW_RULES[mode], *self._take_deciding_rules(mark))

    def for_fixpipe(self, dtype: DType) -> FixpipeConversion:
        mark = len(self._trace.now.rules)
        saturate = self._field_is(FLOAT_SATURATION, "saturate", dtype)
        # The atomic fields, which the copy has read too, decide no element.
        deciding = tuple(
            r for r in self._take_deciding_rules(mark) if r not in (ATOMIC_TYPE, ATOMIC_OP)
        )
        return FixpipeConversion("float", dtype, "RINT", saturate, deciding=deciding)

    def _take_deciding_rules(self, mark: int) -> tuple[str, ...]:
        """Removes and returns the rules recorded since `mark`, with the CTRL fields that were read.

        They decide only the elements that overflow, so they must not be blamed for the others.
        """
        now = self._trace.now
        rules = (*now.rules[mark:], *[field for field, _ in reversed(now.ctrl)])
        del now.rules[mark:]
        return rules

    def _by_table(self, field_id: str, dtype: DType, sat_mode: st.SatMode) -> bool:
        for row in table_rows(self._trace.spec, dtype, sat_mode):
            if all(self._ctrl.code(field) == code for field, code in row.when.items()):
                if field_id in row.when and not self._fields[field_id].governs(dtype):
                    return False
                self._trace.now.rules.append(row.id)
                return row.saturates
        self._trace.leave_unjudged("model.no-saturation-row")
        return False

    def _is_global(self) -> bool:
        return self._ctrl.name(GLOBAL) == "global"

    def _field_is(self, field_id: str, name: str, dtype: DType) -> bool:
        """Whether the field applies to results of this type, and holds the code with this name."""
        return self._fields[field_id].governs(dtype) and self._ctrl.name(field_id) == name

    def _arithmetic_saturates(self, field_id: str, dtype: DType) -> bool:
        field = self._fields[field_id]
        # Of the floats that the field lists for conversions, only half saturates in arithmetic.
        if dtype == "bfloat16_t" or not field.governs(dtype):
            return False
        if field.depends_on == GLOBAL and not self._is_global():
            reading = self._trace.reading("open.half-bit-60-clear")
            if reading != "bit-48":
                return reading == "always"
        return self._ctrl.name(field_id) == "saturate"

    def _keeps_nan(self, dtype: DType) -> bool:
        if not self._field_is(NAN_SATURATION, "keep", dtype):
            return False
        if self._ctrl.name(FLOAT_SATURATION) == "saturate":
            return True
        return self._trace.data_reading("open.bit-50-with-trait") == "applies"

    def _to_e8m0(self) -> e8m0.ToE8m0:
        trace = self._trace
        mark = len(trace.now.rules)
        infinity: tuple[int, ...] = (e8m0.NAN, e8m0.MAX)
        nan: tuple[int, ...] = (e8m0.NAN,)
        if not self._is_global():
            if not self._field_is(NAN_SATURATION, "keep", "fp8_e8m0_t"):
                nan += (0,)
        elif self._field_is(FLOAT_SATURATION, "saturate", "fp8_e8m0_t"):
            infinity = (e8m0.MAX if trace.data_reading("open.e8m0-inf") == "max" else e8m0.NAN,)
            keeps_nan = self._field_is(NAN_SATURATION, "keep", "fp8_e8m0_t")
            if not keeps_nan and trace.data_reading("open.e8m0-nan") == "zero":
                nan = (0,)
        return e8m0.ToE8m0(infinity, nan, self._take_deciding_rules(mark))

    def _from_e8m0(self) -> e8m0.FromE8m0:
        trace = self._trace
        mark = len(trace.now.rules)
        least = e8m0.BFLOAT16_TINY if trace.data_reading("open.e8m0-code-0") == "tiny" else 0
        settled = self._is_global() and not self._field_is(
            FLOAT_SATURATION, "saturate", "bfloat16_t"
        )
        zero = not settled and trace.data_reading("open.e8m0-code-ff") == "zero"
        return e8m0.FromE8m0(
            least, 0 if zero else e8m0.BFLOAT16_NAN, self._take_deciding_rules(mark)
        )
