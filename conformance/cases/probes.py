"""One small program for each open point, whose replies tell its readings apart."""

from functools import partial

import numpy as np

from ascert.conformance.cases.builder import CaseBuilder, CaseScript
from ascert.conformance.cases.contested_limits import add_limit_probes
from ascert.conformance.programs.bit_patterns import bits_of, hex_of, repeating
from ascert.conformance.programs.calls import cast_call
from ascert.spec import steps as st
from ascert.spec.dtypes import DType
from ascert.spec.fields import (
    ATOMIC_OP,
    ATOMIC_TYPE,
    CAST_SATURATION,
    FLOAT_SATURATION,
    GLOBAL,
    HIFLOAT8,
    INTEGER_SATURATION,
    NAN_SATURATION,
)
from ascert.spec.paths import INBOUND, OUTBOUND


def add_cases(builder: CaseBuilder) -> None:
    _register_probes(builder)
    _copy_probes(builder)
    add_limit_probes(builder)
    _atomic_probes(builder)
    _number_probes(builder)


def _register_probes(builder: CaseBuilder) -> None:
    kind = builder.spec.fields[ATOMIC_TYPE]
    s = builder.probe("ctrl", "power-on-48")
    s.power_on = True
    s.get(FLOAT_SATURATION)

    s = builder.probe("ctrl", "partial-field")
    s.invalid(st.SetCtrlSpr(kind.bits[0] + 1, kind.bits[0] + 1, 1), st.SetCtrlSpr(*kind.bits, 2))
    s.get(ATOMIC_TYPE)

    s = builder.probe("ctrl", "oversize-value")
    s.invalid(st.SetCtrlSpr(*kind.bits, (1 << kind.width) + 1), st.SetCtrlSpr(*kind.bits, 1))
    s.get(ATOMIC_TYPE, ATOMIC_OP)

    s = builder.probe("ctrl", "reserved-code")
    reserved = (1 << kind.width) - 1
    s.invalid(st.SetCtrlSpr(*kind.bits, reserved), st.SetCtrlSpr(*kind.bits, max(kind.codes)))
    s.get(ATOMIC_TYPE)

    s = builder.probe("ctrl", "reset-45", (HIFLOAT8, "hifloat8"))
    s.add(st.ResetCtrlSpr(*builder.spec.fields[HIFLOAT8].bits))
    s.get(HIFLOAT8)

    s = builder.probe("ctrl", "disable-atomic", (ATOMIC_TYPE, "float"), (ATOMIC_OP, "max"))
    s.add(st.DisableDmaAtomic())
    s.get(ATOMIC_OP)


def _copy_probes(builder: CaseBuilder) -> None:
    s = builder.probe("loop", "second-set")
    s.loop(builder.small_loop(INBOUND, 2, 1))
    s.loop(builder.small_loop(INBOUND, 1, 2))

    s = builder.probe("loop", "gm-start")
    s.loop(builder.small_loop(INBOUND, 2, 1))
    s.invalid(builder.copy(INBOUND, gm=builder.gm + 1), builder.copy(INBOUND))

    if "open.loop-padding" in builder.spec.points:
        s = builder.probe("loop", "loop-padding")
        s.loop(builder.small_loop(INBOUND, 2, 1))
        s.invalid(
            builder.copy(INBOUND, isPad=True, leftPadding=1), builder.copy(INBOUND, isPad=True)
        )

    s = builder.probe("copy", "pad-value-or-first")
    s.add(st.SetPadValue("int8_t", 0xFF))
    s.copy_on(INBOUND, length=builder.block - 8)


def _atomic_probes(builder: CaseBuilder) -> None:
    def add_to_itself(s: CaseScript, dtype: DType, value: float) -> None:
        data = repeating([value], dtype)
        s.set(ATOMIC_TYPE, dtype)
        s.copy_on(OUTBOUND, dtype=dtype, reach=0, new=data, old=data)

    s = builder.probe("atomic", "atomic-from-l1", (ATOMIC_TYPE, "float"))
    twos = repeating([2.0], "float")
    s.copy_out(st.CopyOut("L1", "float", builder.gm, twos(builder.block).hex()), reach=0, old=twos)

    s = builder.probe("atomic", "atomic-int-overflow")
    for code in ("wrap", "saturate"):
        s.set(INTEGER_SATURATION, code)
        add_to_itself(s, "int32_t", 3 << 29)

    s = builder.probe("atomic", "atomic-bfloat16", (FLOAT_SATURATION, "saturate"))
    add_to_itself(s, "bfloat16_t", 3e38)

    if "open.atomic-subnormals" in builder.spec.points:
        add_to_itself(builder.probe("atomic", "atomic-subnormals"), "float", 1e-40)


def _number_probes(builder: CaseBuilder) -> None:
    def cast(src: DType, dst: DType, value: float, mode: st.RoundMode, sat: st.SatMode) -> st.Cast:
        return cast_call(src, dst, mode, sat, bits_of([value], src))

    saturating, not_saturating = (FLOAT_SATURATION, "saturate"), (FLOAT_SATURATION, "keep")
    s = builder.probe("arith", "half-bit-60-clear", (GLOBAL, "instruction"))
    for setting in (saturating, not_saturating):
        s.set(*setting)
        s.add(st.Add("half", hex_of([60000], "half"), hex_of([10000], "half")))

    s = builder.probe("cast", "cast-without-trait", saturating)
    for mode in ("global", "instruction"):
        s.set(GLOBAL, mode)
        s.add(cast("half", "bfloat16_t", np.inf, "RINT", "UNKNOWN"))

    s = builder.probe("cast", "directed-overflow", not_saturating)
    s.add(cast("float", "half", 1e6, "TRUNC", "NO_SAT"))

    settings = (GLOBAL, "instruction"), not_saturating, (NAN_SATURATION, "keep")
    s = builder.probe("cast", "bit-50-with-trait", *settings)
    s.add(cast("float", "fp8_e4m3fn_t", np.nan, "RINT", "SAT"))

    s = builder.probe("cast", "hybrid-exact")
    s.add(cast("float", "hifloat8_t", 16, "HYBRID", "SAT"))

    for name, value in (("e8m0-inf", np.inf), ("e8m0-nan", np.nan)):
        s = builder.probe("cast", name, saturating)
        s.add(cast("bfloat16_t", "fp8_e8m0_t", value, "UNKNOWN", "UNKNOWN"))
    from_e8m0 = partial(st.Cast, srcType="fp8_e8m0_t", dstType="bfloat16_t")
    builder.probe("cast", "e8m0-code-0").add(from_e8m0(src="00"))
    builder.probe("cast", "e8m0-code-ff", saturating).add(from_e8m0(src="ff"))

    if "open.mul-overflow" in builder.spec.points:
        s = builder.probe("arith", "mul-overflow", (INTEGER_SATURATION, "saturate"))
        s.add(st.Mul("int16_t", hex_of([300], "int16_t"), hex_of([300], "int16_t")))

    if "open.abs-neg-min" in builder.spec.points and "vector" in builder.extensions:
        s = builder.probe("arith", "abs-neg-min", (INTEGER_SATURATION, "saturate"))
        s.add(st.Abs("int16_t", hex_of([-1 << 15], "int16_t")))

    if "open.hifloat8-saturation" in builder.spec.points:
        s = builder.probe("cast", "hifloat8-saturation", saturating)
        s.add(cast("float", "hifloat8_t", 1e6, "ROUND", "SAT"))

    if "open.hybrid-top" in builder.spec.points:
        s = builder.probe("cast", "hybrid-top", not_saturating)
        # A quarter of the way to the next value, with a threshold of 0.
        s.add(cast("float", "hifloat8_t", 36864, "HYBRID", "NO_SAT"))

    s = builder.probe("cast", "half-int16-overflow", (CAST_SATURATION, "wrap"))
    s.add(cast("half", "int16_t", 65504, "RINT", "NO_SAT"))
