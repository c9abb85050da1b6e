"""The steps of a program. Names are the vendor's, and defaults are the vendor's defaults."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any, Literal, get_args, get_type_hints

import msgspec
from msgspec import UNSET, Meta, UnsetType

from ascert.spec.dtypes import DType, integer_range

Direction = Literal["UB_TO_OUT", "OUT_TO_UB"]
Mem = Literal["GM", "UB"]
PadMode = Literal["Normal", "Compact"]
RoundMode = Literal["RINT", "ROUND", "FLOOR", "CEIL", "TRUNC", "ODD", "HYBRID", "UNKNOWN"]
SatMode = Literal["SAT", "NO_SAT", "UNKNOWN"]

INBOUND: Direction = "OUT_TO_UB"
OUTBOUND: Direction = "UB_TO_OUT"
DIRECTIONS: tuple[Direction, Direction] = (INBOUND, OUTBOUND)

# The description is the C type. msgspec cannot bound 64-bit values, so `program` checks the fit.
Int8 = Annotated[int, Meta(description="int8_t")]
Int64 = Annotated[int, Meta(description="int64_t")]
UInt8 = Annotated[int, Meta(description="uint8_t")]
UInt16 = Annotated[int, Meta(description="uint16_t")]
UInt32 = Annotated[int, Meta(description="uint32_t")]
UInt64 = Annotated[int, Meta(description="uint64_t")]
Hex = Annotated[str, Meta(description="hex")]


class _Step(msgspec.Struct, frozen=True, tag_field="op", tag=True, forbid_unknown_fields=True):
    pass


class Write(_Step, frozen=True, tag="write"):
    mem: Mem
    addr: UInt64
    data: Hex


class Fill(_Step, frozen=True, tag="fill"):
    mem: Mem
    addr: UInt64
    size: UInt64
    byte: UInt8


class Read(_Step, frozen=True, tag="read"):
    mem: Mem
    addr: UInt64
    size: UInt64


class SetCtrlSpr(_Step, frozen=True):
    startBit: Int8
    endBit: Int8
    value: Int64


class GetCtrlSpr(_Step, frozen=True):
    startBit: Int8
    endBit: Int8


class ResetCtrlSpr(_Step, frozen=True):
    startBit: Int8
    endBit: Int8


class InitSocState(_Step, frozen=True):
    pass


class SetLoopModePara(_Step, frozen=True):
    type: Direction | UInt8
    loop1Size: UInt32 = 0
    loop2Size: UInt32 = 0
    loop1SrcStride: UInt64 = 0
    loop1DstStride: UInt64 = 0
    loop2SrcStride: UInt64 = 0
    loop2DstStride: UInt64 = 0


class ResetLoopModePara(_Step, frozen=True):
    type: Direction | UInt8


class SetPadValue(_Step, frozen=True):
    dtype: DType
    paddingValue: UInt64


class DataCopyPad(_Step, frozen=True):
    """The padding fields exist on an inbound copy only."""

    type: Direction
    dtype: DType
    dst: UInt64
    src: UInt64
    blockCount: UInt16 = 1
    blockLen: UInt32 = 0
    srcStride: Int64 = 0
    dstStride: Int64 = 0
    mode: PadMode = "Normal"
    isPad: bool | UnsetType = UNSET
    leftPadding: UInt8 | UnsetType = UNSET
    rightPadding: UInt8 | UnsetType = UNSET
    paddingValue: UInt64 | UnsetType = UNSET

    def __post_init__(self) -> None:
        if self.type == INBOUND:
            for name, default in PADDING_DEFAULTS.items():
                if getattr(self, name) is UNSET:
                    msgspec.structs.force_setattr(self, name, default)


PADDING_DEFAULTS = {"isPad": False, "leftPadding": 0, "rightPadding": 0, "paddingValue": 0}


class DataCopy(_Step, frozen=True):
    type: Direction
    dtype: DType
    dst: UInt64
    src: UInt64
    blockCount: UInt16 = 1
    blockLen: UInt16 = 0
    srcGap: UInt16 = 0
    dstGap: UInt16 = 0


class SetAtomicAdd(_Step, frozen=True):
    dtype: DType


class SetAtomicMax(_Step, frozen=True):
    dtype: DType


class SetAtomicMin(_Step, frozen=True):
    dtype: DType


class SetAtomicType(_Step, frozen=True):
    dtype: DType


class DisableDmaAtomic(_Step, frozen=True):
    pass


class DataCacheCleanAndInvalid(_Step, frozen=True):
    pass


class CopyOut(_Step, frozen=True, rename={"source": "from"}):
    source: Literal["L0C", "L1"]
    dtype: DType
    dst: UInt64
    data: Hex


class Cast(_Step, frozen=True, kw_only=True):
    srcType: DType
    dstType: DType
    roundMode: RoundMode = "UNKNOWN"
    satMode: SatMode = "UNKNOWN"
    src: Hex


class Add(_Step, frozen=True):
    dtype: DType
    src0: Hex
    src1: Hex


class Sub(_Step, frozen=True):
    dtype: DType
    src0: Hex
    src1: Hex


class Mul(_Step, frozen=True):
    dtype: DType
    src0: Hex
    src1: Hex


class Mmad(_Step, frozen=True):
    aType: DType
    bType: DType
    m: UInt16
    n: UInt16
    k: UInt16
    a: Hex
    b: Hex


Copy = DataCopyPad | DataCopy
AtomicSetter = SetAtomicAdd | SetAtomicMax | SetAtomicMin | SetAtomicType
Arithmetic = Add | Sub | Mul
Step = (
    Write | Fill | Read
    | SetCtrlSpr | GetCtrlSpr | ResetCtrlSpr | InitSocState
    | SetLoopModePara | ResetLoopModePara | SetPadValue | Copy
    | AtomicSetter | DisableDmaAtomic | DataCacheCleanAndInvalid | CopyOut
    | Cast | Arithmetic | Mmad
)  # fmt: skip
Program = Sequence[Step]

STEP_TYPES: dict[str, type[Step]] = {kind.__struct_config__.tag: kind for kind in get_args(Step)}
OP_NAMES: dict[type, str] = {kind: name for name, kind in STEP_TYPES.items()}


def op_name(step: Step) -> str:
    return OP_NAMES[type(step)]


@cache
def wire_types(op: str) -> dict[str, Any]:
    """The C type, or `hex`, of each field of `op` that is a number or bytes."""
    found = {}
    for name, hint in get_type_hints(STEP_TYPES[op], include_extras=True).items():
        for option in (hint, *get_args(hint)):
            for meta in getattr(option, "__metadata__", ()):
                found[name] = meta.description
    return found


def c_range(op: str, field: str) -> tuple[int, int]:
    """The least and greatest value that the parameter's C type holds."""
    return integer_range(wire_types(op)[field])
