"""No type, mode or operand of a computation or copy disturbs CTRL."""

from collections.abc import Iterator

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.cases.ctrl import set_all
from ascert.conformance.programs.arithmetic_operands import operand_pairs
from ascert.conformance.programs.bit_patterns import spread
from ascert.conformance.programs.calls import STYLES
from ascert.conformance.programs.cast_inputs import beyond_range
from ascert.conformance.programs.ctrl_calls import SETTERS
from ascert.conformance.programs.matrices import small_operands
from ascert.spec import steps as st
from ascert.spec.dtypes import short_name
from ascert.spec.paths import OUTBOUND
from ascert.spec.schema import OperandsRule


def add_cases(kit: CaseBuilder) -> None:
    for name, calls in _variants(kit) if kit.has("standard") else ():
        if s := kit.case(f"ctrl/undisturbed/{name}", "ctrl.set"):
            for oppose in (False, True):
                set_all(s, oppose)
                s.add(*calls)
                s.get()


def _variants(kit: CaseBuilder) -> Iterator[tuple[str, list[st.Step]]]:
    spec = kit.spec
    for (src, dst), (modes, has_trait) in spec.casts.items():
        data = spread(beyond_range(src, dst), 12).tobytes().hex()
        traits: tuple[st.SatMode, ...] = ("SAT", "NO_SAT") if has_trait else ("UNKNOWN",)
        for trait in traits:
            name = f"cast/{short_name(src)}-to-{short_name(dst)}/{trait.lower()}"
            yield (
                name,
                [
                    st.Cast(srcType=src, dstType=dst, roundMode=mode, satMode=trait, src=data)
                    for mode in modes
                ],
            )
    for op in (st.Add, st.Sub, st.Mul):
        for dtype in spec.dtypes(op.__name__):
            left, right = (spread(bits, 48).tobytes().hex() for bits in operand_pairs(dtype))
            yield f"{op.__name__.lower()}/{short_name(dtype)}", [op(dtype, left, right)]
    for a, b, _ in spec.rule("mmad.product", OperandsRule).operands:
        left, right = (small_operands(b"\x03", dtype).tobytes().hex() for dtype in (a, b))
        yield (
            f"mmad/{short_name(a)}-by-{short_name(b)}",
            [st.Mmad(a, b, 1, 1, 1, left, right)],
        )
    for name, setter in SETTERS.items():
        for dtype in spec.dtypes("SetAtomicAdd"):
            yield f"setter/{name}/{short_name(dtype)}", [setter(dtype)]
            if name != "type":
                stores = [kit.copy(OUTBOUND, style, dtype=dtype) for style in STYLES]
                yield (
                    f"atomic/{name}/{short_name(dtype)}",
                    [setter(dtype), *stores, st.DataCacheCleanAndInvalid()],
                )
