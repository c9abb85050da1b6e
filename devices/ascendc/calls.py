"""A step as a kernel sees it: a line of Ascend C, and the numbers and bytes that it is run with.

Only template arguments are in the line, so that one compiled call serves many cases.
"""

from typing import Literal, NamedTuple

import numpy as np

from ascert.spec import schema
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, has_four_bits
from ascert.spec.language import UserError
from ascert.spec.paths import INBOUND, INTO_L1, OUTBOUND, PATHS, Direction, Mem
from ascert.spec.rulebook import Spec

Core = Literal["vector", "cube", "mixed"]
# The core that makes a call. `each` is every core, as for CTRL, of which each has its own. `one` is
# a single core, whichever kind the kernel has.
Place = Literal["vector", "cube", "each", "one"]

# The cube core's geometry. A fractal is 16 rows of 32 bytes.
FRACTAL_ROWS, FRACTAL_WIDTH = 16, 32
L0_OPERAND_BYTES, L0C_BYTES, BIAS_BYTES = 64 << 10, 256 << 10, 4 << 10
MAX_FRACTALS_A_SIDE = 255

# What the templates have code for. A step that needs anything else is `Inexpressible`.
_BACK_DOORS: dict[Mem, Place] = {"GM": "one", "UB": "vector"}
_COPY_SUFFIXES = {INBOUND: "In", OUTBOUND: "Out"}
# A register holds 4-bit elements as pairs, which are types of their own.
_PAIR_TYPES = {"int4b_t": "int4x2_t", "fp4_e2m1_t": "fp4x2_e2m1_t", "fp4_e1m2_t": "fp4x2_e1m2_t"}
_QUANT_MODES = {"half": "F322F16", "bfloat16_t": "F322BF16"}
# The arguments of a Reg call, by the operands of its step. `dst` goes into the result register.
REG_ARGUMENTS = {
    ("src",): "left",
    ("src", "scalar"): "left, scalar",
    ("src0", "src1"): "left, right",
    ("src0", "src1", "dst"): "left, right",
}


class Call(NamedTuple):
    """One step in a kernel.

    Its record in the input file holds `numbers`, then the offset of each operand, then that of the
    reply.
    """

    place: Place
    code: str
    numbers: tuple[int, ...] = ()
    operands: tuple[bytes, ...] = ()
    reply: Literal["data", "value"] | None = None
    reply_bytes: int = 0  # of a row
    reply_rows: int = 1


class Inexpressible(UserError):
    """This step cannot be written as kernel code that is sure to be right."""


def call_for(step: st.Step, spec: Spec) -> Call:
    op, operands = st.op_name(step), tuple(st.op_of(step).operands)
    match step:
        case st.Write() | st.Fill() | st.Read() if step.mem in _BACK_DOORS:
            return _back_door(step)
        case st.SetCtrlSpr():
            return Call("each", set_ctrl(step, "s.Signed(0)"), (step.value,))
        case st.GetCtrlSpr():
            return Call("one", f"PutValue(s, {ctrl_call(step)}())", reply="value", reply_bytes=8)
        case st.ResetCtrlSpr():
            return Call("each", f"{ctrl_call(step)}()")
        case st.InitSocState() | st.DisableDmaAtomic():
            return Call("each", f"AscendC::{op}()")
        case _ if isinstance(step, st.AtomicSetter):
            return Call("each", f"AscendC::{op}<{step.dtype}>()")
        case st.DataCacheCleanAndInvalid():
            return Call("each", "FlushAtomics(s)")
        case st.SetLoopModePara() if step.type != INTO_L1:  # which the headers lack
            code = f"AscendC::{op}(LoopParams(s), {_path(step.type)})"
            return Call("vector", code, _fields_after(step, "type"))
        case st.ResetLoopModePara() if step.type != INTO_L1:
            return Call("vector", f"AscendC::{op}({_path(step.type)})")
        case st.SetPadValue():
            code = f"AscendC::{op}<{step.dtype}>(FromBits<{step.dtype}>(s[0]))"
            return Call("vector", code, (step.paddingValue,))
        case st.DataCopyPad() | st.DataCopy() if step.type in _COPY_SUFFIXES:
            return _copy(step, spec)
        case st.Cast():
            return _cast(step)
        case _ if isinstance(step, st.Elementwise) and operands in REG_ARGUMENTS:
            return _elementwise(step)
        case st.Mmad():
            return _mmad(step, spec)
        case st.CopyOut():
            return _copy_out(step)
    raise Inexpressible("ascendc.no-code", op=op)


def ctrl_call(step: st.SetCtrlSpr | st.GetCtrlSpr | st.ResetCtrlSpr) -> str:
    return f"AscendC::{st.op_name(step)}<{step.startBit}, {step.endBit}>"


def set_ctrl(step: st.SetCtrlSpr, value: str = "") -> str:
    return f"{ctrl_call(step)}({value or step.value})"


def core_for(calls: list[Call]) -> Core:
    places = {call.place for call in calls}
    if "cube" not in places:
        return "vector"
    return "mixed" if "vector" in places else "cube"


def round_up(size: int, unit: int) -> int:
    return -(-size // unit) * unit


def _path(path: Direction | int) -> str:
    """The path in C++.

    One that only a later edition has is cast from its code, so that it compiles with any headers.
    """
    if isinstance(path, int):
        return f"static_cast<AscendC::DataCopyMVType>({path})"
    return f"AscendC::DataCopyMVType::{path}"


def _fields_after(step: st.Step, name: str) -> tuple[int, ...]:
    """The numeric fields after `name`. They are in the order of the vendor's structs."""
    names = step.__struct_fields__
    values = (getattr(step, later) for later in names[names.index(name) + 1 :])
    return tuple(int(value) for value in values if isinstance(value, int))


def _back_door(step: st.Write | st.Fill | st.Read) -> Call:
    place = _BACK_DOORS[step.mem]
    code = f"{type(step).__name__}<{step.mem.title()}Door>(s)"
    if isinstance(step, st.Write):
        data = bytes.fromhex(step.data)
        return Call(place, code, (step.addr, len(data)), (data,))
    if isinstance(step, st.Fill):
        return Call(place, code, (step.addr, step.size, step.byte))
    return Call(place, code, (step.addr, step.size), (), "data", step.size)


def _copy(step: st.Copy, spec: Spec) -> Call:
    if getattr(step, PATHS[step.type].buffer_fields.address) >= spec.amounts["memory.ub-usable"]:
        raise Inexpressible("ascendc.no-tensor")
    suffix = _COPY_SUFFIXES[step.type]
    if isinstance(step, st.DataCopy):
        code = f"Copy{suffix}<{step.dtype}>(s)"
    else:
        code = f"CopyPad{suffix}<{step.dtype}, AscendC::PaddingMode::{step.mode}>(s)"
    return Call("vector", code, _fields_after(step, "dtype"))


def _elementwise(step: st.Elementwise) -> Call:
    op = st.op_of(step)
    vectors = tuple(bytes.fromhex(getattr(step, name)) for name in op.vectors)
    code = f"Arithmetic<{step.dtype}, Operation::{op.name}, {len(vectors)}>(s)"
    size = len(vectors[0])
    return Call("vector", code, (size, getattr(step, "scalar", 0)), vectors, "data", size)


def _cast(step: st.Cast) -> Call:
    source = bytes.fromhex(step.src)
    count = len(source) // SIZE[step.srcType]
    rounding = step.roundMode if step.roundMode == "UNKNOWN" else f"CAST_{step.roundMode}"
    trait = f"AscendC::Reg::SatMode::{step.satMode}, AscendC::RoundMode::{rounding}"
    function = "ConvertPairs" if has_four_bits(step.srcType, step.dstType) else "Convert"
    types = (_PAIR_TYPES.get(dtype, dtype) for dtype in (step.dstType, step.srcType))
    code = f"{function}<{', '.join(types)}, {trait}>(s)"
    return Call("vector", code, (count,), (source,), "data", count * SIZE[step.dstType])


def _mmad(step: st.Mmad, spec: Spec) -> Call:
    rules = spec.of_kind(schema.OperandsRule)
    results = {(a, b): result for rule in rules for a, b, result in rule.operands}
    result = results[step.aType, step.bType]
    rows, columns = round_up(step.m, FRACTAL_ROWS), round_up(step.n, FRACTAL_ROWS)
    depth = round_up(step.k * SIZE[step.aType], FRACTAL_WIDTH)
    longest = max(rows, columns)
    if (
        longest * depth > L0_OPERAND_BYTES
        or rows * columns * SIZE[result] > L0C_BYTES
        or max(longest // FRACTAL_ROWS, depth // FRACTAL_WIDTH) > MAX_FRACTALS_A_SIDE
    ):
        raise Inexpressible("ascendc.matrix-size", m=step.m, n=step.n, k=step.k)
    a = _matrix(step.a, step.aType, step.m, step.k)
    b = _matrix(step.b, step.bType, step.k, step.n)
    code = f"Multiply<{result}, {step.aType}, {step.bType}>(s)"
    operands, row_bytes = (fractals(a), fractals(b.T)), step.n * SIZE[result]
    return Call("cube", code, (step.m, step.n, step.k), operands, "data", row_bytes, step.m)


def _matrix(data: str, dtype: DType, rows: int, columns: int) -> np.ndarray:
    return np.frombuffer(bytes.fromhex(data), f"<u{SIZE[dtype]}").reshape(rows, columns)


def fractals(matrix: np.ndarray) -> bytes:
    """The matrix in the layout of L0A: zero-padded, in strips 32 bytes wide.

    L0B holds the transpose of B in the same layout.
    """
    width = FRACTAL_WIDTH // matrix.itemsize
    padded = np.pad(matrix, ((0, -matrix.shape[0] % FRACTAL_ROWS), (0, -matrix.shape[1] % width)))
    return padded.reshape(len(padded), -1, width).transpose(1, 0, 2).tobytes()


def _copy_out(step: st.CopyOut) -> Call:
    data = bytes.fromhex(step.data)
    if step.source == "L1":
        raise Inexpressible("ascendc.from-l1")
    if not data or (len(data) > BIAS_BYTES and not step.dstType):
        raise Inexpressible("ascendc.copy-out-size", limit=BIAS_BYTES)
    count = len(data) // SIZE[step.dtype]
    columns = round_up(count, FRACTAL_ROWS)
    zeros = bytes(min(columns, BIAS_BYTES // SIZE[step.dtype]) * FRACTAL_WIDTH)
    operands = (data.ljust(columns * SIZE[step.dtype], b"\0"), zeros)
    code = f"CopyFromL0C<{step.dtype}>(s)"
    if step.dstType:
        code = f"ConvertFromL0C<{step.dstType}, QuantMode_t::{_QUANT_MODES[step.dstType]}>(s)"
    return Call("cube", code, (step.dst, count), operands)
