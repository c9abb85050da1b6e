"""What can be swept. Each case ends with a compute step that has no operands yet."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from ascert.conformance.cases.casts import cast_prefix
from ascert.conformance.programs.case import Case
from ascert.devices.transport.sweep_inputs import input_bits
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, is_integer, short_name
from ascert.spec.fields import CAST_SATURATION, FLOAT_SATURATION, INTEGER_SATURATION
from ascert.spec.rulebook import Spec

ALWAYS_SWEPT = 1 << 16  # more inputs than this are swept only when named


def every_sweep(spec: Spec, extensions: Collection[str]) -> Iterator[Case]:
    def variants(
        prefix: str, rule: str, step: st.Step, switch: str, follows_ctrl: bool
    ) -> Iterator[Case]:
        yield Case(f"{prefix}/power-on", rule, [step])
        for code, meaning in spec.fields[switch].codes.items() if follows_ctrl else ():
            yield Case(
                f"{prefix}/{meaning.name}",
                rule,
                [st.SetCtrlSpr(*spec.fields[switch].bits, code), step],
            )

    for (src, dst), (modes, has_trait) in spec.casts.items():
        for mode in modes if SIZE[src] <= SIZE["float"] else ():
            prefix = cast_prefix(src, dst, mode)
            step = st.Cast(
                srcType=src,
                dstType=dst,
                roundMode=mode,
                satMode="SAT" if has_trait else "UNKNOWN",
                src="",
            )
            switch = CAST_SATURATION if is_integer(dst) else FLOAT_SATURATION
            narrow_floats = not is_integer(src) and dst in spec.fields[FLOAT_SATURATION].dtypes
            yield from variants(prefix, "cast.pairs", step, switch, has_trait or narrow_floats)
    for op in (st.Add, st.Sub, st.Mul):
        for dtype in spec.dtypes(op.__name__):
            if SIZE[dtype] <= SIZE["half"]:
                rule, switch = (
                    ("arith.integer", INTEGER_SATURATION)
                    if is_integer(dtype)
                    else ("arith.float", FLOAT_SATURATION)
                )
                yield from variants(
                    f"arith/{op.__name__.lower()}/{short_name(dtype)}",
                    rule,
                    op(dtype, "", ""),
                    switch,
                    True,
                )


def swept_operands(case: Case) -> tuple[DType, list[str]]:
    step = case.steps[-1]
    assert isinstance(step, st.Cast | st.Elementwise)
    return (step.srcType, ["src"]) if isinstance(step, st.Cast) else (step.dtype, ["src0", "src1"])


def input_count(case: Case) -> int:
    dtype, names = swept_operands(case)
    return 1 << 8 * SIZE[dtype] * len(names)


def program_for(case: Case, first: int, count: int) -> list[st.Step]:
    dtype, names = swept_operands(case)
    arrays = input_bits(dtype, len(names), first, count)
    data = {name: bits.tobytes().hex() for name, bits in zip(names, arrays, strict=True)}
    return [*case.steps[:-1], replace(case.steps[-1], **data)]
