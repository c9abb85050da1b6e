"""What can be swept. Each case ends with a compute step whose vectors are still empty."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from ascert.conformance.cases.arithmetic import arithmetic_prefix
from ascert.conformance.cases.casts import cast_prefix
from ascert.conformance.programs.arithmetic_operands import has_scalar
from ascert.conformance.programs.bit_patterns import (
    bits_of,
    random_bits,
    sign_bit,
    special_codes,
    spread,
)
from ascert.conformance.programs.calls import cast_call, sat_modes
from ascert.conformance.programs.case import Case
from ascert.devices.transport.sweep_inputs import bits_of_inputs, input_bits
from ascert.model.numerics.arithmetic import arithmetic_rule
from ascert.model.numerics.formats import Bits
from ascert.model.numerics.four_bit import rule_for_pair
from ascert.spec import steps as st
from ascert.spec.dtypes import FP4_DTYPES, SIZE, DType, bit_width, count_multiple, is_integer
from ascert.spec.fields import FLOAT_SATURATION, NAN_SATURATION
from ascert.spec.rulebook import Spec

ALWAYS_SWEPT = 1 << 16  # more inputs than this are swept only when named
_MOST_INPUT_BYTES = 4
_SAMPLE_CALLS = 16
_SAMPLED = 192  # inputs of each sort


def every_sweep(spec: Spec, extensions: Collection[str]) -> Iterator[Case]:
    def variants(prefix: str, rule: str, step: st.Step, field: str | None) -> Iterator[Case]:
        yield Case(f"{prefix}/power-on", rule, [step])
        if field:
            for code, meaning in spec.fields[field].codes.items():
                setting = st.SetCtrlSpr(*spec.fields[field].bits, code)
                yield Case(f"{prefix}/{meaning.name}", rule, [setting, step])

    for (src, dst), (modes, takes_sat_mode) in spec.casts_with(extensions).items():
        field = st.OPS["Cast"].saturation_field(dst)
        can_saturate = takes_sat_mode or (not is_integer(src) and dst in spec.fields[field].dtypes)
        # A device may well let the field act on fp4, as it does on the other narrow floats.
        switch = field if can_saturate or dst in FP4_DTYPES else None
        for mode in modes if SIZE[src] <= _MOST_INPUT_BYTES else ():
            cast = cast_call(src, dst, mode, sat_modes(spec, src, dst)[0], bits_of([], "float"))
            rule = rule_for_pair("cast.pairs", src, dst)
            yield from variants(prefix := cast_prefix(src, dst, mode), rule, cast, switch)
            if spec.fields[NAN_SATURATION].governs(dst):
                yield Case(f"{prefix}/keep-nan", rule, [*_keeping_nan(spec), cast])
    for op in st.ops_in("elementwise", extensions):
        for dtype in spec.dtypes(op.name):
            if SIZE[dtype] * len(op.vectors) <= _MOST_INPUT_BYTES:
                field = op.saturation_field(dtype)
                for prefix, step in _empty_steps(op, dtype).items():
                    yield from variants(prefix, arithmetic_rule(op.function, dtype), step, field)


def _keeping_nan(spec: Spec) -> list[st.Step]:
    codes = {FLOAT_SATURATION: "saturate", NAN_SATURATION: "keep"}
    fields = spec.fields
    return [
        st.SetCtrlSpr(*fields[key].bits, fields[key].code_of(name)) for key, name in codes.items()
    ]


def _empty_steps(op: st.Op, dtype: DType) -> dict[str, st.Step]:
    """The op's steps, by the start of their ids. A scalar is not swept, so it gets a few values."""
    prefix = arithmetic_prefix(op, dtype)
    blank: dict[str, Any] = dict.fromkeys(op.operands, "") | {"dtype": dtype}
    step = op.step(**blank)
    if not has_scalar(op):
        return {prefix: step}
    (name,) = op.operands.keys() - op.vectors
    if is_integer(dtype):  # one under which many results fit, and the signed and unsigned ends
        scalars = [3, sign_bit(dtype) - 1, sign_bit(dtype), 2 * sign_bit(dtype) - 1]
    else:  # these give NaN from Inf, rounding and underflow, ties, and overflow
        scalars = bits_of([0, 1 / 3, -1.5, 1000], dtype).tolist()
    return {f"{prefix}/{name}-{bits:#x}": replace(step, **{name: bits}) for bits in scalars}


def swept_operands(case: Case) -> tuple[DType, list[str]]:
    step = case.steps[-1]
    op = st.op_of(step)
    return getattr(step, op.operands[op.vectors[0]]), op.vectors


def input_count(case: Case) -> int:
    dtype, names = swept_operands(case)
    return 1 << bit_width(dtype) * len(names)


def program_for(case: Case, first: int, count: int) -> list[st.Step]:
    """The program for `count` inputs from `first`, widened to whole pairs for a 4-bit type."""
    dtype, names = swept_operands(case)
    multiple = count_multiple(*st.types_in(case.steps[-1]))
    start, stop = first - first % multiple, first + count + -(first + count) % multiple
    return _with_operands(case, input_bits(dtype, len(names), start, stop - start))


def sample_program(
    case: Case, inputs: range, ranges: Sequence[tuple[int, int]] = ()
) -> list[st.Step]:
    """A program with a sample of `inputs`: special ones, random ones, and some of each range."""
    dtype, names = swept_operands(case)
    special: Bits = np.zeros(1, np.uint64)
    for _ in names:
        special = np.add.outer(special << bit_width(dtype), special_codes(dtype)).ravel()
    anywhere = random_bits(case.id, "uint32_t", _SAMPLED).astype(np.int64)
    special = special[(special >= inputs.start) & (special < inputs.stop)]
    parts = [spread(special, _SAMPLED).astype(np.int64), inputs.start + anywhere % len(inputs)]
    for first, last in ranges:
        inside = anywhere[: _SAMPLED // len(ranges)] % (last - first + 1)
        parts += [np.array([first, last]), first + inside]
    chosen = np.unique(np.concatenate(parts))
    multiple = count_multiple(*st.types_in(case.steps[-1]))
    calls = []
    # Diagnosis learns from calls that are wholly right, so neighbouring inputs share a short one.
    for part in np.array_split(chosen, min(_SAMPLE_CALLS, chosen.size)):
        whole = np.pad(part, (0, -part.size % multiple), "edge")
        calls.append(_with_operands(case, bits_of_inputs(dtype, len(names), whole))[-1])
    return [*case.steps[:-1], *calls]


def _with_operands(case: Case, arrays: Sequence[Bits]) -> list[st.Step]:
    _, names = swept_operands(case)
    data = {name: bits.tobytes().hex() for name, bits in zip(names, arrays, strict=True)}
    return [*case.steps[:-1], replace(case.steps[-1], **data)]
