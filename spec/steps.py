"""The ops: the fields of each step, and the table of what the rest of ascert must know of it.

Names are the vendor's, and defaults are the vendor's defaults.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Annotated, Any, Literal, get_args, get_type_hints

import msgspec
from msgspec import UNSET, Meta, UnsetType

from ascert.spec.dtypes import DType, integer_range, is_integer
from ascert.spec.fields import CAST_SATURATION, FLOAT_SATURATION, INTEGER_SATURATION
from ascert.spec.paths import EXTENSION_PATHS, PATHS, CopyPath, Direction, Mem

PadMode = Literal["Normal", "Compact"]
RoundMode = Literal["RINT", "ROUND", "FLOOR", "CEIL", "TRUNC", "ODD", "HYBRID", "UNKNOWN"]
SatMode = Literal["SAT", "NO_SAT", "UNKNOWN"]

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
    """The padding fields exist only on a path that pads."""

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
        if PATHS[self.type].pads:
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
    """`dstType` is of the extension `cube`, and is absent unless the data is converted."""

    source: Literal["L0C", "L1"]
    dtype: DType
    dst: UInt64
    data: Hex
    dstType: DType | UnsetType = UNSET


class Cast(_Step, frozen=True, kw_only=True):
    srcType: DType
    dstType: DType
    roundMode: RoundMode = "UNKNOWN"
    satMode: SatMode = "UNKNOWN"
    src: Hex


class Unary(_Step, frozen=True):
    """The fields of an elementwise op on one vector."""

    dtype: DType
    src: Hex


class Binary(_Step, frozen=True):
    """The fields of an elementwise op on two vectors."""

    dtype: DType
    src0: Hex
    src1: Hex


class WithScalar(_Step, frozen=True):
    """The fields of an elementwise op on a vector and a scalar, which is an element's bits."""

    dtype: DType
    src: Hex
    scalar: UInt64


class Accumulating(_Step, frozen=True):
    """The fields of an elementwise op on two vectors and on what its destination held."""

    dtype: DType
    src0: Hex
    src1: Hex
    dst: Hex


class Add(Binary, frozen=True): ...


class Sub(Binary, frozen=True): ...


class Mul(Binary, frozen=True): ...


class Adds(WithScalar, frozen=True): ...


class Muls(WithScalar, frozen=True): ...


class Maxs(WithScalar, frozen=True): ...


class Mins(WithScalar, frozen=True): ...


class Max(Binary, frozen=True): ...


class Min(Binary, frozen=True): ...


class AbsSub(Binary, frozen=True): ...


class Div(Binary, frozen=True): ...


class Abs(Unary, frozen=True): ...


class Neg(Unary, frozen=True): ...


class Relu(Unary, frozen=True): ...


class Exp(Unary, frozen=True): ...


class Ln(Unary, frozen=True): ...


class Sqrt(Unary, frozen=True): ...


class MulAddDst(Accumulating, frozen=True): ...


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
Elementwise = Unary | Binary | WithScalar | Accumulating
Step = (
    Write | Fill | Read
    | SetCtrlSpr | GetCtrlSpr | ResetCtrlSpr | InitSocState
    | SetLoopModePara | ResetLoopModePara | SetPadValue | Copy
    | AtomicSetter | DisableDmaAtomic | DataCacheCleanAndInvalid | CopyOut
    | Cast | Add | Sub | Mul | Mmad
    | Adds | Muls | Maxs | Mins | Max | Min | AbsSub | Div
    | Abs | Neg | Relu | Exp | Ln | Sqrt | MulAddDst
)  # fmt: skip
Program = Sequence[Step]

# The ops of one family are modelled, tested and exported by the same code.
Family = Literal["back-door", "state", "atomic-setter", "copy", "cast", "elementwise", "matrix"]


@dataclass(frozen=True, eq=False)
class Op:
    """The types that an op takes are in the rules, under the `types` rule that names it."""

    step: type[Step]
    family: Family
    reply: Literal["value", "data"] | None = None
    # Each field that holds elements or one element's bits, with the field that names their type.
    operands: Mapping[str, str] = field(default_factory=dict)
    result_type: str = ""  # the field that names the type of the reply's elements
    function: str = ""  # what it does to elements, as the model's arithmetic names it
    # The CTRL fields that say whether a float result and an integer result saturate.
    saturation: tuple[str, str] | None = None
    extension: str = ""  # its steps go only to a device whose hello lists this

    @cached_property
    def name(self) -> str:
        return str(self.step.__struct_config__.tag)

    @cached_property
    def vectors(self) -> list[str]:
        """The operands that are many elements, in hex."""
        return [name for name in self.operands if wire_types(self.name)[name] == "hex"]

    @cached_property
    def follows_ctrl(self) -> bool:
        return self.family in ("copy", "cast", "elementwise", "matrix")

    def comes_with(self, extensions: Collection[str]) -> bool:
        """Whether it is of the core, or of one of these extensions."""
        return not self.extension or self.extension in extensions

    def saturation_field(self, result: DType) -> str:
        assert self.saturation
        for_floats, for_integers = self.saturation
        return for_integers if is_integer(result) else for_floats


def _elementwise(step: type[Step], function: str, extension: str = "") -> Op:
    operands = {name: "dtype" for name in step.__struct_fields__ if name != "dtype"}
    saturation = FLOAT_SATURATION, INTEGER_SATURATION
    return Op(step, "elementwise", "data", operands, "dtype", function, saturation, extension)


_TABLE = (
    Op(Write, "back-door"),
    Op(Fill, "back-door"),
    Op(Read, "back-door", "data"),
    Op(SetCtrlSpr, "state"),
    Op(GetCtrlSpr, "state", "value"),
    Op(ResetCtrlSpr, "state"),
    Op(InitSocState, "state"),
    Op(SetLoopModePara, "state"),
    Op(ResetLoopModePara, "state"),
    Op(SetPadValue, "state", operands={"paddingValue": "dtype"}),
    Op(DataCopyPad, "copy", operands={"paddingValue": "dtype"}),
    Op(DataCopy, "copy"),
    Op(SetAtomicAdd, "atomic-setter", function="add"),
    Op(SetAtomicMax, "atomic-setter", function="max"),
    Op(SetAtomicMin, "atomic-setter", function="min"),
    Op(SetAtomicType, "atomic-setter"),
    Op(DisableDmaAtomic, "state"),
    Op(DataCacheCleanAndInvalid, "state"),
    Op(CopyOut, "copy", operands={"data": "dtype"}),
    Op(
        Cast, "cast", "data", {"src": "srcType"}, "dstType", "", (FLOAT_SATURATION, CAST_SATURATION)
    ),
    _elementwise(Add, "add"),
    _elementwise(Sub, "sub"),
    _elementwise(Mul, "mul"),
    _elementwise(Adds, "add", extension="vector"),
    _elementwise(Muls, "mul", extension="vector"),
    _elementwise(Maxs, "maximum", extension="vector"),
    _elementwise(Mins, "minimum", extension="vector"),
    _elementwise(Max, "maximum", extension="vector"),
    _elementwise(Min, "minimum", extension="vector"),
    _elementwise(AbsSub, "abs-sub", extension="vector"),
    _elementwise(Div, "div", extension="vector"),
    _elementwise(Abs, "abs", extension="vector"),
    _elementwise(Neg, "neg", extension="vector"),
    _elementwise(Relu, "relu", extension="vector"),
    _elementwise(Exp, "exp", extension="vector"),
    _elementwise(Ln, "ln", extension="vector"),
    _elementwise(Sqrt, "sqrt", extension="vector"),
    _elementwise(MulAddDst, "mul-add", extension="vector"),
    Op(Mmad, "matrix", "data", {"a": "aType", "b": "bType"}),
)
OPS: dict[str, Op] = {op.name: op for op in _TABLE}
STEP_TYPES: dict[str, type[Step]] = {op.name: op.step for op in _TABLE}
OP_NAMES: dict[type, str] = {op.step: op.name for op in _TABLE}
_OP_OF_TYPE: dict[type, Op] = {op.step: op for op in _TABLE}
EXTENSIONS = ("vector", "four-bit", "l1", "cube")


def op_name(step: Step | Elementwise) -> str:
    return OP_NAMES[type(step)]


def op_of(step: Step | Elementwise) -> Op:
    return _OP_OF_TYPE[type(step)]


def types_in(step: Step) -> list[DType]:
    """The step's element types: its `dtype`, or else those of its operands and its result."""
    op = op_of(step)
    names = dict.fromkeys(("dtype", *op.operands.values(), op.result_type))
    return [getattr(step, name) for name in names if hasattr(step, name)]


def extension_path_of(step: Step) -> CopyPath | None:
    """The extension's path that the step uses, either by name or through that path's buffer."""
    return EXTENSION_PATHS.get(getattr(step, "type", None) or getattr(step, "mem", None))


def ops_in(family: Family, extensions: Collection[str] = EXTENSIONS) -> list[Op]:
    """The family's ops that belong to the core or to these extensions."""
    return [op for op in _TABLE if op.family == family and op.comes_with(extensions)]


@cache
def wire_types(op: str) -> dict[str, Any]:
    """The C type, or `hex`, of each field of `op` that is a number or bytes."""
    found = {}
    for name, hint in get_type_hints(STEP_TYPES[op], include_extras=True).items():
        for option in (hint, *get_args(hint)):
            for meta in getattr(option, "__metadata__", ()):
                found[name] = meta.description
    return found


@cache
def numeric_fields(op: str, path: Direction | None = None) -> list[str]:
    """The fields of `op` that hold a number whenever it is called, or called on this path."""
    names = [name for name, c_type in wire_types(op).items() if c_type != "hex" and name != "type"]
    if path and not PATHS[path].pads:
        return [name for name in names if name not in PADDING_DEFAULTS]
    return names


def c_range(op: str, field: str) -> tuple[int, int]:
    """The least and greatest value that the parameter's C type holds."""
    return integer_range(wire_types(op)[field])
