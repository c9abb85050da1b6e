"""Builders for the steps of witness programs, in wire format with every field present."""

import numpy as np

from ascert.devices.simple.core import Step as Step
from ascert.devices.simple.elementwise import OPERANDS
from ascert.devices.simple.formats import INTEGERS, STORAGE
from ascert.devices.simple.loops import INBOUND, L1_PATH, LOOP_PARAMS, OUTBOUND
from ascert.devices.simple.rounding import to_narrow

Steps = Step | list[Step]

IN, OUT, L1 = INBOUND, OUTBOUND, L1_PATH
MEMORIES = {IN: ("GM", "UB"), OUT: ("UB", "GM"), L1: ("GM", "L1")}
COPIES = ("DataCopyPad", "DataCopy")
BF16, HIF8 = "bfloat16_t", "hifloat8_t"
E4M3, E5M2, E8M0 = "fp8_e4m3fn_t", "fp8_e5m2_t", "fp8_e8m0_t"
INT4, E2M1, E1M2 = "int4b_t", "fp4_e2m1_t", "fp4_e1m2_t"
INF, NAN = float("inf"), float("nan")
WINDOW = 256


def flat(*parts: Steps) -> list[Step]:
    return [step for part in parts for step in (part if isinstance(part, list) else [part])]


def call(op: str, **fields: object) -> Step:
    return {"op": op, **fields}


@np.errstate(all="ignore")
def encode(dtype: str, *values: float) -> str:
    """Elements as hex. For a floating type, a Python int is a code and a Python float a value."""
    if dtype in INTEGERS:
        return np.array(values, INTEGERS[dtype]).tobytes().hex()
    if isinstance(values[0], int):
        return np.array(values, f"u{STORAGE[dtype].itemsize}").tobytes().hex()
    floats = np.array(values, np.float32)
    elements = floats if dtype == "float" else to_narrow(floats, dtype, "RINT", False, True)
    return elements.tobytes().hex()


def set_ctrl(start: int, end: int, value: int) -> Step:
    return call("SetCtrlSpr", startBit=start, endBit=end, value=value)


def get_ctrl(start: int, end: int) -> Step:
    return call("GetCtrlSpr", startBit=start, endBit=end)


def reset_ctrl(start: int, end: int) -> Step:
    return call("ResetCtrlSpr", startBit=start, endBit=end)


def bits(**values: int) -> list[Step]:
    """`bits(b60=0, b48=1)` sets those bits of CTRL."""
    return [set_ctrl(int(name[1:]), int(name[1:]), value) for name, value in values.items()]


def loop(
    path: str | int, n1: int = 1, n2: int = 1, s1: int = 0, d1: int = 0, s2: int = 0, d2: int = 0
) -> Step:
    """Sizes, then the source and destination strides of loop1 and of loop2."""
    settings = dict(zip(LOOP_PARAMS, (n1, n2, s1, s2, d1, d2), strict=True))
    return call("SetLoopModePara", type=path, **settings)


def reset_loop(path: str | int) -> Step:
    return call("ResetLoopModePara", type=path)


def pad_copy(path: str, **fields: object) -> Step:
    """A DataCopyPad of one block of 32 bytes, unless `fields` say otherwise."""
    step = call("DataCopyPad", type=path, dtype="int8_t", mode="Normal", dst=0, src=0)
    step |= {"blockCount": 1, "blockLen": 32, "srcStride": 0, "dstStride": 0}
    if path != OUT:
        step |= {"isPad": False, "leftPadding": 0, "rightPadding": 0, "paddingValue": 0}
    return step | fields


def copy(path: str, **fields: object) -> Step:
    """A DataCopy of one block of 32 bytes, unless `fields` say otherwise."""
    step = call("DataCopy", type=path, dtype="int8_t", dst=0, src=0)
    return step | {"blockCount": 1, "blockLen": 1, "srcGap": 0, "dstGap": 0} | fields


def moved(path: str, *steps: Steps, src_at: int = 0, dst_at: int = 0) -> list[Step]:
    """Seed the source, mark the destination, run the steps and read the destination back.

    Each side has a window at address 0, and a second one at `src_at` or `dst_at` if given.
    """
    source, target = MEMORIES[path]
    data = bytes(range(WINDOW))
    seed = [
        call("write", mem=source, addr=addr, data=(data[::-1] if addr else data).hex())
        for addr in sorted({0, src_at})
    ]
    windows = [{"mem": target, "addr": addr, "size": WINDOW} for addr in sorted({0, dst_at})]
    mark = [call("fill", **window, byte=0xEE) for window in windows]
    return flat(seed, mark, *steps, [call("read", **window) for window in windows])


def looped(path: str, *settings: int, src_at: int = 0, dst_at: int = 0) -> list[Step]:
    """One block of 32 bytes, moved under the loop settings."""
    return moved(path, loop(path, *settings), pad_copy(path), src_at=src_at, dst_at=dst_at)


def stored(dtype: str, old: float, new: float, *steps: Steps) -> list[Step]:
    """Run the steps with 64 bytes of `old` in GM and of `new` in UB, and read GM back."""
    count = 64 // STORAGE[dtype].itemsize
    return flat(
        call("write", mem="GM", addr=0, data=encode(dtype, old) * count),
        call("write", mem="UB", addr=0, data=encode(dtype, new) * count),
        *steps,
        call("read", mem="GM", addr=0, size=64),
    )


def atomic(op: str, dtype: str, old: float, new: float) -> list[Step]:
    """One atomic store of `new` onto `old`."""
    setter = call(f"SetAtomic{op}", dtype=dtype)
    return stored(dtype, old, new, setter, pad_copy(OUT, dtype=dtype))


def copy_out(buffer: str, dtype: str, value: float) -> Step:
    data = encode(dtype, value) * (32 // STORAGE[dtype].itemsize)
    return call("CopyOut", dtype=dtype, dst=0, data=data) | {"from": buffer}


def converted(target: str, *values: float) -> list[Step]:
    """The floats, repeated to fill whole blocks, leave L0C as `target` and are read back."""
    count = -(-len(values) // 16) * 16
    step = copy_out("L0C", "float", 0.0) | {"dstType": target}
    step["data"] = encode("float", *(values * 16)[:count])
    window = {"mem": "GM", "addr": 0, "size": 2 * count + 32}
    return [call("fill", **window, byte=0xEE), step, call("read", **window)]


def cast(source: str, target: str, *values: float, mode: str = "RINT", trait: str = "SAT") -> Step:
    step = call("Cast", srcType=source, dstType=target, roundMode=mode, satMode=trait)
    return step | {"src": encode(source, *values)}


def widen(source: str, target: str, *values: float) -> Step:
    """A Cast that takes neither a round mode nor a trait."""
    return cast(source, target, *values, mode="UNKNOWN", trait="UNKNOWN")


def vector(op: str, dtype: str, left: float, right: float) -> Step:
    return call(op, dtype=dtype, src0=encode(dtype, left), src1=encode(dtype, right))


def elementwise(op: str, dtype: str, *operands: float | list[float]) -> Step:
    """An op of the `vector` extension. A list gives an operand several elements."""
    step = call(op, dtype=dtype)
    for name, operand in zip(OPERANDS[op], operands, strict=True):
        data = encode(dtype, *(operand if isinstance(operand, list) else [operand]))
        step[name] = int.from_bytes(bytes.fromhex(data), "little") if name == "scalar" else data
    return step


def mmad(a_type: str, b_type: str, a: float, b: float) -> Step:
    """The product of two 1 by 1 matrices."""
    step = call("Mmad", aType=a_type, bType=b_type, m=1, n=1, k=1)
    return step | {"a": encode(a_type, a), "b": encode(b_type, b)}
