"""Cast to and from the 4-bit types, whose elements each fill the low half of a byte."""

import numpy as np

from ascert.model.numerics.conversion import Conversion
from ascert.model.numerics.formats import Bits, Mask, decode
from ascert.spec.dtypes import FP4_DTYPES, NIBBLE, DType, has_four_bits

NIBBLE_RULE = "cast.four-bit.nibble"
_OWN_RULES = {
    "cast.pairs": "cast.four-bit.pairs",
    "cast.exact": "cast.four-bit.exact",
    "cast.signed-zero": "cast.four-bit.exact",
    "cast.overflow": "cast.fp4.overflow",
    "cast.nan": "cast.fp4.nan",
    "cast.to-integer.overflow": "cast.int4.overflow",
    "cast.to-integer.special": "cast.int4.special",
}


def rule_for_pair(rule: str, src: DType, dst: DType) -> str:
    """A rule of the core's Cast, or the one that takes its place for a pair with a 4-bit type."""
    if not has_four_bits(src, dst):
        return rule
    return "cast.four-bit.round" if rule.startswith("cast.round.") else _OWN_RULES.get(rule, rule)


def sets_high_nibble(bits: Bits, dtype: DType) -> bool:
    return has_four_bits(dtype) and bool((bits > NIBBLE).any())


class FourBitConversion(Conversion):
    __slots__ = ()

    @np.errstate(all="ignore")
    def tolerates(self, operands: tuple[Bits, ...], expected: Bits, actual: Bits) -> Mask:
        """To or from fp4, either zero stands for the other."""
        if self.source_type not in FP4_DTYPES and self.result_type not in FP4_DTYPES:
            return np.zeros(actual.shape, bool)
        right: Mask = (decode(expected, self.result_type) == 0) & (
            decode(actual, self.result_type) == 0
        )
        return right & (actual <= NIBBLE) if has_four_bits(self.result_type) else right

    def rules(self, operands: tuple[Bits, ...]) -> list[str]:
        rules = (rule for rule in super().rules(operands) if rule != "cast.signed-zero")
        return [rule_for_pair(rule, self.source_type, self.result_type) for rule in rules]

    def fill(self, bits: Bits, *, out: Bits) -> None:
        super().fill(bits, out=out)
        if has_four_bits(self.result_type):
            out &= np.uint8(NIBBLE)
