"""One small program for each open point, whose replies tell its readings apart."""

import numpy as np

from ascert.conformance.cases.builder import CaseBuilder, CaseScript, probe
from ascert.conformance.cases.limit_readings import add_limit_probes
from ascert.conformance.programs.bit_patterns import bits_of, hex_of
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType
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


def add_cases(kit: CaseBuilder) -> None:
    _register_probes(kit)
    _copy_probes(kit)
    add_limit_probes(kit)
    _atomic_probes(kit)
    _number_probes(kit)


def _register_probes(kit: CaseBuilder) -> None:
    kind = kit.spec.fields[ATOMIC_TYPE]
    s = probe(kit, "ctrl", "power-on-48")
    s.power_on = True
    s.get(FLOAT_SATURATION)

    s = probe(kit, "ctrl", "partial-field")
    s.invalid(st.SetCtrlSpr(kind.bits[0] + 1, kind.bits[0] + 1, 1), st.SetCtrlSpr(*kind.bits, 2))
    s.get(ATOMIC_TYPE)

    s = probe(kit, "ctrl", "oversize-value")
    s.invalid(st.SetCtrlSpr(*kind.bits, (1 << kind.width) + 1), st.SetCtrlSpr(*kind.bits, 1))
    s.get(ATOMIC_TYPE, ATOMIC_OP)

    s = probe(kit, "ctrl", "reserved-code")
    s.invalid(
        st.SetCtrlSpr(*kind.bits, (1 << kind.width) - 1), st.SetCtrlSpr(*kind.bits, max(kind.codes))
    )
    s.get(ATOMIC_TYPE)

    s = probe(kit, "ctrl", "reset-45", (HIFLOAT8, "hifloat8"))
    s.add(st.ResetCtrlSpr(*kit.spec.fields[HIFLOAT8].bits))
    s.get(HIFLOAT8)

    s = probe(kit, "ctrl", "disable-atomic", (ATOMIC_TYPE, "float"), (ATOMIC_OP, "max"))
    s.add(st.DisableDmaAtomic())
    s.get(ATOMIC_OP)


def _copy_probes(kit: CaseBuilder) -> None:
    s = probe(kit, "loop", "second-set")
    s.loop(kit.small_loop(INBOUND, 2, 1))
    s.loop(kit.small_loop(INBOUND, 1, 2))

    s = probe(kit, "loop", "gm-start")
    s.loop(kit.small_loop(INBOUND, 2, 1))
    s.invalid(kit.copy(INBOUND, gm=kit.gm + 1), kit.copy(INBOUND))

    if "open.loop-padding" in kit.spec.points:
        s = probe(kit, "loop", "loop-padding")
        s.loop(kit.small_loop(INBOUND, 2, 1))
        s.invalid(kit.copy(INBOUND, isPad=True, leftPadding=1), kit.copy(INBOUND, isPad=True))

    s = probe(kit, "copy", "pad-value-or-first")
    s.add(st.SetPadValue("int8_t", 0xFF))
    s.copy(kit.copy(INBOUND, length=kit.block - 8))


def _atomic_probes(kit: CaseBuilder) -> None:
    def add_to_itself(s: CaseScript, dtype: DType, value: float) -> None:
        def data(size: int) -> bytes:
            return bits_of([value], dtype).tobytes() * (size // SIZE[dtype])

        s.set(ATOMIC_TYPE, dtype)
        s.copy(kit.copy(OUTBOUND, dtype=dtype), reach=0, new=data, old=data)

    s = probe(kit, "atomic", "atomic-from-l1", (ATOMIC_TYPE, "float"))
    data = hex_of([2.0] * (kit.block // 4), "float")
    s.copy_out(st.CopyOut("L1", "float", kit.gm, data), reach=0, old=lambda _: bytes.fromhex(data))

    s = probe(kit, "atomic", "atomic-int-overflow")
    for code in ("wrap", "saturate"):
        s.set(INTEGER_SATURATION, code)
        add_to_itself(s, "int32_t", 3 << 29)

    s = probe(kit, "atomic", "atomic-bfloat16", (FLOAT_SATURATION, "saturate"))
    add_to_itself(s, "bfloat16_t", 3e38)

    if "open.atomic-subnormals" in kit.spec.points:
        add_to_itself(probe(kit, "atomic", "atomic-subnormals"), "float", 1e-40)


def _number_probes(kit: CaseBuilder) -> None:
    def cast(
        src: DType,
        dst: DType,
        data: str,
        mode: st.RoundMode = "UNKNOWN",
        trait: st.SatMode = "UNKNOWN",
    ) -> st.Cast:
        return st.Cast(srcType=src, dstType=dst, roundMode=mode, satMode=trait, src=data)

    saturating, not_saturating = (FLOAT_SATURATION, "saturate"), (FLOAT_SATURATION, "keep")
    s = probe(kit, "arith", "half-bit-60-clear", (GLOBAL, "instruction"))
    for setting in (saturating, not_saturating):
        s.set(*setting)
        s.add(st.Add("half", hex_of([60000], "half"), hex_of([10000], "half")))

    s = probe(kit, "cast", "cast-without-trait", saturating)
    for mode in ("global", "instruction"):
        s.set(GLOBAL, mode)
        s.add(cast("half", "bfloat16_t", hex_of([np.inf], "half"), "RINT"))

    s = probe(kit, "cast", "directed-overflow", not_saturating)
    s.add(cast("float", "half", hex_of([1e6], "float"), "TRUNC", "NO_SAT"))

    s = probe(
        kit,
        "cast",
        "bit-50-with-trait",
        (GLOBAL, "instruction"),
        not_saturating,
        (NAN_SATURATION, "keep"),
    )
    s.add(cast("float", "fp8_e4m3fn_t", hex_of([np.nan], "float"), "RINT", "SAT"))

    probe(kit, "cast", "hybrid-exact").add(
        cast("float", "hifloat8_t", hex_of([16], "float"), "HYBRID", "SAT")
    )
    for name, value in (("e8m0-inf", np.inf), ("e8m0-nan", np.nan)):
        probe(kit, "cast", name, saturating).add(
            cast("bfloat16_t", "fp8_e8m0_t", hex_of([value], "bfloat16_t"))
        )
    probe(kit, "cast", "e8m0-code-0").add(cast("fp8_e8m0_t", "bfloat16_t", "00"))
    probe(kit, "cast", "e8m0-code-ff", saturating).add(cast("fp8_e8m0_t", "bfloat16_t", "ff"))

    if "open.mul-overflow" in kit.spec.points:
        s = probe(kit, "arith", "mul-overflow", (INTEGER_SATURATION, "saturate"))
        s.add(st.Mul("int16_t", hex_of([300], "int16_t"), hex_of([300], "int16_t")))

    if "open.hifloat8-saturation" in kit.spec.points:
        s = probe(kit, "cast", "hifloat8-saturation", saturating)
        s.add(cast("float", "hifloat8_t", hex_of([1e6], "float"), "ROUND", "SAT"))

    if "open.hybrid-top" in kit.spec.points:
        s = probe(kit, "cast", "hybrid-top", not_saturating)
        # A quarter of the way to the next value, with a threshold of 0.
        s.add(cast("float", "hifloat8_t", hex_of([36864], "float"), "HYBRID", "NO_SAT"))

    s = probe(kit, "cast", "half-int16-overflow", (CAST_SATURATION, "wrap"))
    s.add(cast("half", "int16_t", hex_of([65504], "half"), "RINT", "NO_SAT"))
