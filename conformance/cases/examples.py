"""The calls that the two pages give as examples, and the one that production code makes most."""

from functools import partial

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.programs.arithmetic_operands import modest_values
from ascert.conformance.programs.bit_patterns import bits_of, repeating
from ascert.conformance.programs.calls import Style, cast_call
from ascert.spec import steps as st
from ascert.spec.fields import ATOMIC_TYPE, FLOAT_SATURATION, GLOBAL
from ascert.spec.paths import OUTBOUND


def add_cases(builder: CaseBuilder) -> None:
    _loop_examples(builder)
    if s := builder.case("ctrl/example/float-atomics", "atomic.apply", smoke=True):
        s.set(ATOMIC_TYPE, "float")
        new, old = (partial(modest_values, name, "float") for name in ("new", "old"))
        s.copy_on(OUTBOUND, dtype="float", new=new, old=old)
    if s := builder.case("ctrl/example/half-atomics-unsaturated", "ctrl.flush", smoke=True):
        s.set(ATOMIC_TYPE, "half")
        s.add(st.SetAtomicAdd("half"), st.DataCacheCleanAndInvalid())
        s.set(FLOAT_SATURATION, "keep")
        large = repeating([60000, -60000, 1], "half")
        s.copy_on(OUTBOUND, dtype="half", reach=0, new=large, old=large)
    if s := builder.case("ctrl/example/save-clear-cast-restore", "saturation.trait.on", smoke=True):
        cast = cast_call("float", "fp8_e4m3fn_t", "RINT", "SAT", bits_of([490, 1.1875], "float"))
        s.set(FLOAT_SATURATION, "keep")
        s.get(GLOBAL)
        for mode in ("instruction", "global"):
            s.set(GLOBAL, mode)
            s.add(cast)


def _loop_examples(builder: CaseBuilder) -> None:
    path, prefix = builder.inbound, builder.named("loop/example")
    padded = {"isPad": True, "paddingValue": 0xFF}
    small: list[tuple[str, Style, int, dict[str, int]]] = [
        ("figure", "compact", 48, {}),
        ("compact", "compact", 40, padded),
        ("normal", "normal", 40, padded),
    ]
    for name, style, length, padding in small:
        if s := builder.case(f"{prefix}/{name}", "loop.addressing", smoke=True):
            s.loop(st.SetLoopModePara(path, 2, 2, 2 * length, 128, 4 * length, 288))
            s.copy_on(path, style, ub=0, gm=0, count=2, length=length, **padding)
            s.reset_loop(path)
    if s := builder.case(f"{prefix}/five-dimensions", "loop.persists"):
        plane, tile = 128 * 126, 64 * 128
        s.loop(st.SetLoopModePara(path, 2, 2, plane, tile, 3 * plane, 2 * tile))
        for ub, gm in ((0, 0), (4 * tile, 12 * plane)):
            s.copy_on(path, ub=ub, gm=gm, count=64, length=126, isPad=True)
        s.reset_loop(path)
