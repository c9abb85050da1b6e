"""Cast, vector arithmetic, atomic arithmetic and Mmad: where CTRL meets numbers."""

import numpy as np

from .core import Reply, Step
from .ctrl import CtrlUnit
from .formats import INTEGERS, LEAST_NORMAL, Array, elements_of, to_float
from .rounding import fit_integer, float_to_integer, hybrid_choice, integer_to_float, to_narrow

OPERATIONS: dict[str, np.ufunc] = {
    "Add": np.add,
    "Sub": np.subtract,
    "Mul": np.multiply,
    "Max": np.maximum,
    "Min": np.minimum,
}


def arithmetic(op: str, dtype: str, left: Array, right: Array, saturate: bool) -> Array:
    if dtype in INTEGERS:
        if op == "Mul" and dtype == "uint32_t":  # The one result that int64 cannot hold.
            return fit_integer(np.multiply(left, right, dtype=np.uint64), dtype, saturate)
        return fit_integer(OPERATIONS[op](left, right, dtype=np.int64), dtype, saturate)
    # float32 has over twice the bits of a 16-bit float, so rounding twice does no harm.
    result: Array = OPERATIONS[op](to_float(left, dtype), to_float(right, dtype))
    if dtype == "float":
        return result
    return to_narrow(result, dtype, "RINT", saturate, keep_nan=not saturate)


class ComputeUnit(CtrlUnit):
    def vector(self, step: Step) -> Reply:
        return {"data": self.vector_result(step).tobytes().hex()}

    def vector_result(self, step: Step) -> Array:
        if step["op"] == "Cast":
            return self.cast(step, elements_of(step["src"], step["srcType"]))
        dtype = step["dtype"]
        left, right = elements_of(step["src0"], dtype), elements_of(step["src1"], dtype)
        exempt = step["op"] == "Mul" and self.readings["open.mul-overflow"] == "never"
        saturate = self.vector_saturates(dtype) and not exempt
        return self.operate(step["op"], dtype, left, right, saturate)

    def cast(self, step: Step, src: Array) -> Array:
        source, target, mode = step["srcType"], step["dstType"], step["roundMode"]
        if source == "fp8_e8m0_t":
            return self.from_e8m0(src)
        if target == "fp8_e8m0_t":
            return self.to_e8m0(src)
        if target == "float":
            exact = mode == "UNKNOWN"
            return to_float(src, source) if exact else integer_to_float(src, mode)
        saturate = self.cast_saturates(step)
        if target in INTEGERS:
            if source in INTEGERS:
                return fit_integer(src.astype(np.int64), target, saturate)
            return float_to_integer(to_float(src, source), target, mode, saturate)
        values = to_float(src, source)
        if mode == "HYBRID":
            chosen = self.hybrid(src, values)
            if self.readings["open.hybrid-top"] == "nearest":  # Leave the top values to ROUND.
                chosen = np.where(np.abs(values) < 32768, chosen, values)
            values, mode = chosen, "ROUND"
        elif mode == "UNKNOWN":  # These pairs are exact, so any mode will do.
            mode = "RINT"
        keep_nan = not saturate or self.keeps_nan(step)
        if target == "hifloat8_t" and self.readings["open.hifloat8-saturation"] == "infinity":
            saturate = False  # All that is left of saturation is that NaN gives 0.
        ieee = self.readings["open.directed-overflow"] == "ieee"
        return to_narrow(values, target, mode, saturate, keep_nan, ieee)

    def cast_saturates(self, step: Step) -> bool:
        trait: str = step["satMode"]
        if step["dstType"] in INTEGERS:
            if trait == "UNKNOWN":  # These pairs widen; only int16 to uint32 has to clamp.
                return True
            if (step["srcType"], step["dstType"]) == ("half", "int16_t") and (
                self.readings["open.half-int16-overflow"] == "clamps"
            ):
                return True
            return self.integer_cast_saturates(trait)
        if trait == "UNKNOWN":
            reading = self.readings["open.cast-without-trait"]
            heeds_48 = reading == "bit-48" or (reading == "gated" and self.bit(60))
            return heeds_48 and not self.bit(48)
        return not self.bit(48) if self.bit(60) else trait == "SAT"

    def integer_cast_saturates(self, trait: str) -> bool:
        return not self.bit(59) if self.bit(60) else trait == "SAT"

    def keeps_nan(self, step: Step) -> bool:
        """Whether a cast that saturates lets NaN through."""
        if step["dstType"] not in ("fp8_e4m3fn_t", "fp8_e5m2_t") or not self.bit(50):
            return False
        return not self.bit(48) or self.readings["open.bit-50-with-trait"] == "applies"

    def hybrid(self, src: Array, values: Array) -> Array:
        if src.itemsize == 2:
            return hybrid_choice(values, 2 * (src & 1) + 1, 2, False)
        moves_up = self.readings["open.hybrid-exact"] == "moves-up"
        return hybrid_choice(values, src.view(np.uint32) & 0x3FFF, 14, moves_up)

    def to_e8m0(self, src: Array) -> Array:
        """The exponent field of a bfloat16, with no sign and no rounding."""
        result = (src >> 7).astype(np.uint8)
        if self.bit(60) and not self.bit(48):
            magnitude = src & 0x7FFF
            if self.readings["open.e8m0-inf"] == "max":
                result[magnitude == 0x7F80] = 0xFE
            if self.readings["open.e8m0-nan"] == "zero" and not self.bit(50):
                result[magnitude > 0x7F80] = 0
        return result

    def from_e8m0(self, src: Array) -> Array:
        result = src.astype(np.uint16) << 7
        if self.readings["open.e8m0-code-0"] == "tiny":
            result[src == 0] = 0x0040
        keep_nan = self.readings["open.e8m0-code-ff"] == "nan" or (self.bit(60) and self.bit(48))
        result[src == 0xFF] = 0x7FC0 if keep_nan else 0
        return result

    def half_saturates(self) -> bool:
        reading = "bit-48" if self.bit(60) else self.readings["open.half-bit-60-clear"]
        return not self.bit(48) if reading == "bit-48" else reading == "always"

    def vector_saturates(self, dtype: str) -> bool:
        if dtype in INTEGERS:
            return self.bit(53)
        return dtype == "half" and self.half_saturates()

    def atomic_saturates(self, dtype: str) -> bool:
        if dtype in INTEGERS:
            reading = self.readings["open.atomic-int-overflow"]
            return self.bit(53) if reading == "bit-53" else reading == "clamps"
        as_half = dtype == "bfloat16_t" and self.readings["open.atomic-bfloat16"] == "as-half"
        return (dtype == "half" or as_half) and self.half_saturates()

    def operate(self, op: str, dtype: str, left: Array, right: Array, saturate: bool) -> Array:
        return arithmetic(op, dtype, left, right, saturate)

    def mmad_types(self, step: Step) -> tuple[str, str]:
        if step["aType"] == step["bType"] == "fp8_e4m3fn_t" and self.bit(45):
            return "hifloat8_t", "hifloat8_t"
        return step["aType"], step["bType"]

    def mmad(self, step: Step) -> Reply:
        a_type, b_type = self.mmad_types(step)
        a = to_float(elements_of(step["a"], a_type), a_type).reshape(step["m"], step["k"])
        b = to_float(elements_of(step["b"], b_type), b_type).reshape(step["k"], step["n"])
        exact = a.astype(np.float64) @ b
        product = exact.astype(np.int32 if a_type == "int8_t" else np.float32)
        if not np.isfinite(product).all():
            product = self.mmad_specials(step, a, b, product)
        return {"data": product.tobytes().hex()}

    def mmad_specials(self, step: Step, a: Array, b: Array, product: Array) -> Array:
        """Bit 48 decides a lone product that is Inf. No page settles the rest, which give NaN."""
        settled = np.isinf(product) & (step["k"] == 1)
        a_type, b_type = self.mmad_types(step)
        settled &= (abs(a[:, :1]) >= LEAST_NORMAL[a_type]) & (abs(b[:1]) >= LEAST_NORMAL[b_type])
        infinite = product if self.bit(48) else np.nan_to_num(product)
        return np.where(settled | np.isfinite(product), infinite, np.float32("nan"))
