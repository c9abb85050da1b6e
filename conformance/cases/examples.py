"""The calls that the two pages give as examples, and the one that production code makes most."""

from functools import partial

import numpy as np

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.programs.arithmetic_operands import modest_values
from ascert.conformance.programs.bit_patterns import bits_of, hex_of
from ascert.conformance.programs.calls import Style
from ascert.spec import steps as st
from ascert.spec.fields import ATOMIC_TYPE, FLOAT_SATURATION, GLOBAL
from ascert.spec.paths import INBOUND, OUTBOUND


def add_cases(kit: CaseBuilder) -> None:
    _loop_examples(kit)
    if s := kit.case("ctrl/example/float-atomics", "atomic.apply", smoke=True):
        s.set(ATOMIC_TYPE, "float")
        new, old = (partial(modest_values, name, "float") for name in ("new", "old"))
        s.copy(kit.copy(OUTBOUND, dtype="float"), new=new, old=old)
    if s := kit.case("ctrl/example/half-atomics-unsaturated", "ctrl.flush", smoke=True):
        s.set(ATOMIC_TYPE, "half")
        s.add(st.SetAtomicAdd("half"), st.DataCacheCleanAndInvalid())
        s.set(FLOAT_SATURATION, "keep")

        def large(size: int) -> bytes:
            return bits_of(np.resize([60000, -60000, 1], size // 2), "half").tobytes()

        s.copy(kit.copy(OUTBOUND, dtype="half"), reach=0, new=large, old=large)
    if s := kit.case("ctrl/example/save-clear-cast-restore", "saturation.trait.on", smoke=True):
        cast = st.Cast(
            srcType="float",
            dstType="fp8_e4m3fn_t",
            roundMode="RINT",
            satMode="SAT",
            src=hex_of([490, 1.1875], "float"),
        )
        s.set(FLOAT_SATURATION, "keep")
        s.get(GLOBAL)
        for mode in ("instruction", "global"):
            s.set(GLOBAL, mode)
            s.add(cast)


def _loop_examples(kit: CaseBuilder) -> None:
    small: list[tuple[str, Style, int, bool]] = [
        ("figure", "compact", 48, False),
        ("compact", "compact", 40, True),
        ("normal", "normal", 40, True),
    ]
    for name, style, length, padded in small:
        if s := kit.case(f"loop/example/{name}", "loop.addressing", smoke=True):
            s.loop(st.SetLoopModePara(INBOUND, 2, 2, 2 * length, 128, 4 * length, 288))
            s.copy(
                kit.copy(
                    INBOUND,
                    style,
                    ub=0,
                    gm=0,
                    count=2,
                    length=length,
                    isPad=padded,
                    paddingValue=0xFF * padded,
                )
            )
            s.reset_loop(INBOUND)
    if s := kit.case("loop/example/five-dimensions", "loop.persists"):
        plane, tile = 128 * 126, 64 * 128
        s.loop(st.SetLoopModePara(INBOUND, 2, 2, plane, tile, 3 * plane, 2 * tile))
        for index in range(2):
            s.copy(
                kit.copy(
                    INBOUND,
                    ub=index * 4 * tile,
                    gm=index * 12 * plane,
                    count=64,
                    length=126,
                    isPad=True,
                )
            )
        s.reset_loop(INBOUND)
