"""No type, mode or operand of a computation or copy disturbs CTRL."""

from collections.abc import Iterator

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.programs.arithmetic_operands import elementwise_steps
from ascert.conformance.programs.bit_patterns import spread
from ascert.conformance.programs.calls import STYLES, cast_call, sat_modes
from ascert.conformance.programs.cast_inputs import beyond_range
from ascert.conformance.programs.ctrl_calls import ATOMIC_OPERATIONS, SETTERS
from ascert.conformance.programs.matrices import small_operands
from ascert.conformance.programs.vector_operands import operands_for
from ascert.spec import steps as st
from ascert.spec.dtypes import short_name
from ascert.spec.paths import OUTBOUND
from ascert.spec.schema import OperandsRule


def add_cases(builder: CaseBuilder) -> None:
    for name, calls in _variants(builder) if builder.wants("ctrl/undisturbed") else ():
        if s := builder.case(f"ctrl/undisturbed/{name}", "ctrl.set"):
            for away_from_defaults in (False, True):
                s.set_all(away_from_defaults)
                s.add(*calls)
                s.get()


def _variants(builder: CaseBuilder) -> Iterator[tuple[str, list[st.Step]]]:
    spec = builder.spec
    for (src, dst), (modes, _) in spec.casts_with(builder.extensions).items():
        bits = spread(beyond_range(src, dst), 12)
        for sat in sat_modes(spec, src, dst):
            name = f"cast/{short_name(src)}-to-{short_name(dst)}/{sat.lower()}"
            yield name, [cast_call(src, dst, mode, sat, bits) for mode in modes]
    for op in st.ops_in("elementwise", builder.extensions):
        for dtype in spec.dtypes(op.name):
            operands = [spread(bits, 48) for bits in operands_for(op.name, dtype)]
            yield f"{op.name.lower()}/{short_name(dtype)}", elementwise_steps(op, dtype, *operands)
    for a, b, _ in spec.rule("mmad.product", OperandsRule).operands:
        left, right = (small_operands(b"\x03", dtype).tobytes().hex() for dtype in (a, b))
        yield f"mmad/{short_name(a)}-by-{short_name(b)}", [st.Mmad(a, b, 1, 1, 1, left, right)]
    for operation, setter in SETTERS.items():
        for dtype in spec.dtypes("SetAtomicAdd"):
            name = f"{operation}/{short_name(dtype)}"
            yield f"setter/{name}", [setter(dtype)]
            if operation in ATOMIC_OPERATIONS:
                stores = [builder.copy(OUTBOUND, style, dtype=dtype) for style in STYLES]
                yield f"atomic/{name}", [setter(dtype), *stores, st.DataCacheCleanAndInvalid()]
