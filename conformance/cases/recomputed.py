"""A computation, the same with one thing changed, and the first again."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from msgspec.structs import replace

from ascert.conformance.cases.builder import CaseBuilder, CaseScript
from ascert.conformance.programs.arithmetic_operands import (
    elementwise_steps,
    has_scalar,
    modest_values,
    siblings_of,
)
from ascert.conformance.programs.bit_patterns import bits_of, repeating, spread
from ascert.conformance.programs.calls import cast_call, sat_modes
from ascert.conformance.programs.cast_inputs import beyond_range, ties
from ascert.conformance.programs.histories import DECIDING
from ascert.conformance.programs.matrices import small_operands
from ascert.conformance.programs.script import noise
from ascert.conformance.programs.vector_operands import BOUNDARY_ONLY, operands_for
from ascert.model.numerics.four_bit import rule_for_pair
from ascert.spec import steps as st
from ascert.spec.dtypes import FP4_DTYPES, SIZE, DType, count_multiple, has_four_bits, short_name
from ascert.spec.fields import ATOMIC_OP, ATOMIC_TYPE, FLOAT_SATURATION, GLOBAL, HIFLOAT8
from ascert.spec.schema import OperandsRule

_LONG_BYTES = 288  # so that a key made from the first vector alone would miss a change


def add_cases(builder: CaseBuilder) -> None:
    for src, dst in builder.spec.casts_with(builder.extensions):
        _cast(builder, src, dst)
    for op in st.ops_in("elementwise", builder.extensions):
        for dtype in builder.spec.dtypes(op.name):
            _elementwise(builder, op, dtype)
    for a, b, _ in builder.spec.rule("mmad.product", OperandsRule).operands:
        _mmad(builder, a, b)
    _copy_out(builder)


def _and_back(s: CaseScript, first: st.Step, changes: Iterable[dict[str, Any]]) -> None:
    s.add(first)
    for fields in changes:
        s.add(replace(first, **fields), first)


def _under_each_field(s: CaseScript, step: st.Step, fields: Iterable[str]) -> None:
    s.set(FLOAT_SATURATION, "saturate")
    s.add(step)
    for key in fields:
        default = s.spec.fields[key].default
        for code in (1 - default, default):
            s.set(key, code)
            s.add(step)


def _in_each_place(name: str, data: str, size: int) -> list[dict[str, Any]]:
    """Two changes to an operand: in the top byte of a middle element, and of the last element."""
    found = []
    for at in (len(data) // 4 // size * size + size - 1, len(data) // 2 - 1):
        changed = bytearray.fromhex(data)
        changed[at] ^= 0x04
        found.append({name: changed.hex()})
    return found


def _cast(builder: CaseBuilder, src: DType, dst: DType) -> None:
    prefix = f"cast/{short_name(src)}-to-{short_name(dst)}/one-change"
    casts = builder.spec.casts_with(["four-bit"] if has_four_bits(src, dst) else [])
    rule, digits = rule_for_pair("cast.pairs", src, dst), 2 * SIZE[src] * count_multiple(src, dst)
    modes, sats = casts[src, dst][0], sat_modes(builder.spec, src, dst)

    def first() -> st.Cast:
        bits = np.append(spread(beyond_range(src, dst), 10), spread(ties(src, dst), 10))
        return cast_call(src, dst, modes[0], sats[-1], bits)

    def fits(pair: tuple[DType, DType]) -> bool:
        return modes[0] in casts[pair][0] and sats == sat_modes(builder.spec, *pair)

    if s := builder.case(f"{prefix}/arguments", rule):
        step = first()
        changes: list[dict[str, Any]] = [{"roundMode": mode} for mode in modes[1:]]
        changes += [{"dstType": b} for a, b in casts if a == src and b != dst and fits((a, b))][:2]
        same_size = [
            a for a, b in casts if b == dst and a != src and SIZE[a] == SIZE[src] and fits((a, b))
        ]
        changes += [{"srcType": a} for a in same_size] + [{"src": step.src[: 3 * digits]}]
        if len(sats) > 1:
            s.set(GLOBAL, "instruction")
            changes.append({"satMode": sats[0]})
        _and_back(s, step, changes)
    if s := builder.case(f"{prefix}/input", rule):
        scale = 0.25 if src in FP4_DTYPES or dst in FP4_DTYPES else 1  # to stay within the range
        data = bits_of(
            scale * np.resize([3, 5, 6, 7], _LONG_BYTES // SIZE[src]),
            "half" if src == "fp8_e8m0_t" else src,
        )
        step = cast_call(src, dst, modes[0], sats[0], data)
        _and_back(s, step, _in_each_place("src", step.src, SIZE[src]))
    if len(sats) > 1 and (s := builder.case(f"{prefix}/ctrl", rule)):
        _under_each_field(s, first(), DECIDING["Cast"])


def _elementwise(builder: CaseBuilder, op: st.Op, dtype: DType) -> None:
    if not (
        s := builder.case(f"arith/{op.name.lower()}/{short_name(dtype)}/one-change", "ctrl.set")
    ):
        return
    operands = [spread(bits, 16) for bits in operands_for(op.name, dtype)]
    if has_scalar(op):
        operands[1] = bits_of([200], dtype)
    (step,) = elementwise_steps(op, dtype, *operands)
    _under_each_field(s, step, DECIDING["elementwise"])
    dtypes = [
        each for each in builder.spec.dtypes(op.name) if SIZE[each] == SIZE[dtype] and each != dtype
    ]
    changes: list[dict[str, Any]] = [{"dtype": each} for each in dtypes]
    changes.append({name: getattr(step, name)[: 6 * SIZE[dtype]] for name in op.vectors})
    if has_scalar(op):
        changes.append(
            {name: getattr(step, name) + 1 for name in op.operands if name not in op.vectors}
        )
    elif len(op.vectors) > 1:
        changes.append(
            dict(zip(op.vectors, [getattr(step, x) for x in op.vectors][::-1], strict=True))
        )
    _and_back(s, step, changes)
    for other in siblings_of(builder.spec, op):
        if dtype in builder.spec.dtypes(other.name):
            s.add(*elementwise_steps(other, dtype, *operands), step)
    if dtype == builder.spec.dtypes(op.name)[0] or dtype == "half":
        data = {name: modest_values(name, dtype, _LONG_BYTES).hex() for name in op.vectors}
        if op.function in BOUNDARY_ONLY:  # no result of a modest value is judged
            data = {name: data[name][: -2 * SIZE[dtype]] + "00" * SIZE[dtype] for name in data}
        changes = [each for name in data for each in _in_each_place(name, data[name], SIZE[dtype])]
        _and_back(s, replace(step, **data), changes)


def _mmad(builder: CaseBuilder, a: DType, b: DType) -> None:
    if not (
        s := builder.case(f"mmad/{short_name(a)}-by-{short_name(b)}/one-change", "mmad.product")
    ):
        return

    def operand(seed: str, dtype: DType, count: int = 36) -> str:
        if SIZE[dtype] == 1:  # codes that are close in size whichever 8-bit type they are read as
            return bytes(0x38 + byte % 4 for byte in noise(seed, count)).hex()
        return small_operands(noise(seed, count), dtype).tobytes().hex()

    step = st.Mmad(a, b, 6, 6, 6, operand("a", a), operand("b", b))
    changes: list[dict[str, Any]] = [{"m": 4, "n": 4, "k": 9}]
    for name, dtype in (("a", a), ("b", b)):
        data, digits = getattr(step, name), 2 * SIZE[dtype]
        last = next(
            data[at : at + digits]
            for at in range(0, len(data), digits)
            if not data.endswith(data[at : at + digits])
        )
        changes += [{name: operand("other", dtype)}, {name: data[:-digits] + last}]
    pairs = [row[:2] for row in builder.spec.rule("mmad.product", OperandsRule).operands]
    changes += [
        {"aType": x, "bType": y} for x, y in pairs if (x, y) != (a, b) and SIZE[x] == SIZE[a] == 1
    ]
    _and_back(s, step, changes)
    _under_each_field(s, step, [HIFLOAT8])
    if a == b == builder.spec.fields[HIFLOAT8].dtypes[0]:  # whole tiles may stay in the cube
        step = st.Mmad(a, b, 16, 16, 32, operand("a", a, 512), operand("b", b, 512))
        _and_back(s, step, [{name: operand("other", a, 512)} for name in "ab"])
        _under_each_field(s, step, [HIFLOAT8])


def _copy_out(builder: CaseBuilder) -> None:
    for state in ("disabled", "float"):
        if not (s := builder.case(f"atomic/one-change/l0c/{state}", "copy-out.operands")):
            continue
        unit, old = builder.unit, repeating([2, -3, 5], "float")
        first = st.CopyOut("L0C", "float", builder.gm, modest_values("a", "float", 2 * unit).hex())
        changes: list[dict[str, Any]] = [
            {"dst": builder.gm + unit},
            {"data": first.data[: 2 * unit]},
        ]
        changes += _in_each_place("data", first.data, 4)
        changes += [{"dtype": "int32_t"}] if state == "disabled" else []
        s.set(ATOMIC_TYPE, state)
        s.copy_out(first, unit, old)
        for step in (each for fields in changes for each in (replace(first, **fields), first)):
            s.copy_out(step, unit, old)
        for key, code in ((ATOMIC_OP, 1), (ATOMIC_OP, 0), (ATOMIC_TYPE, 0), (ATOMIC_TYPE, 1)):
            s.set(key, code)
            s.copy_out(first, unit, old)
