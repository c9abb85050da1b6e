"""The element types of the protocol."""

from functools import cache
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    import numpy as np

DType = Literal[
    "int8_t", "uint8_t", "int16_t", "uint16_t", "int32_t", "uint32_t", "int64_t", "uint64_t",
    "half", "bfloat16_t", "float", "double",
    "hifloat8_t", "fp8_e4m3fn_t", "fp8_e5m2_t", "fp8_e8m0_t", "bool",
    "int4b_t", "fp4_e2m1_t", "fp4_e1m2_t",
]  # fmt: skip

# NumPy's name for each type, once ml_dtypes is imported. It lacks hifloat8 and e1m2, which are held
# as bytes.
ARRAY_TYPE: dict[DType, str] = {
    "int8_t": "int8", "uint8_t": "uint8", "int16_t": "int16", "uint16_t": "uint16",
    "int32_t": "int32", "uint32_t": "uint32", "int64_t": "int64", "uint64_t": "uint64",
    "half": "float16", "bfloat16_t": "bfloat16", "float": "float32", "double": "float64",
    "hifloat8_t": "uint8", "fp8_e4m3fn_t": "float8_e4m3fn", "fp8_e5m2_t": "float8_e5m2",
    "fp8_e8m0_t": "float8_e8m0fnu", "bool": "bool",
    "int4b_t": "int4", "fp4_e2m1_t": "float4_e2m1fn", "fp4_e1m2_t": "uint8",
}  # fmt: skip

# The bytes of an element on the wire. The order is that of the types' codes in C.
SIZE: dict[DType, int] = {
    "int8_t": 1, "uint8_t": 1, "int16_t": 2, "uint16_t": 2,
    "int32_t": 4, "uint32_t": 4, "int64_t": 8, "uint64_t": 8,
    "half": 2, "bfloat16_t": 2, "float": 4, "double": 8,
    "hifloat8_t": 1, "fp8_e4m3fn_t": 1, "fp8_e5m2_t": 1, "fp8_e8m0_t": 1, "bool": 1,
    "int4b_t": 1, "fp4_e2m1_t": 1, "fp4_e1m2_t": 1,
}  # fmt: skip

# Protocol 1 began without these, so they are sent only to a device whose hello names them.
OPTIONAL_DTYPES: tuple[DType, ...] = ("bool",)
# Only Cast takes these, in the extension `four-bit`. An element is the low nibble of its byte.
FP4_DTYPES: tuple[DType, ...] = ("fp4_e2m1_t", "fp4_e1m2_t")
FOUR_BIT_DTYPES: tuple[DType, ...] = ("int4b_t", *FP4_DTYPES)
NIBBLE = 0xF
CORE_DTYPES: tuple[DType, ...] = tuple(
    dtype for dtype in SIZE if dtype not in OPTIONAL_DTYPES + FOUR_BIT_DTYPES
)


def is_integer(dtype: DType) -> bool:
    return "int" in dtype


def has_four_bits(*dtypes: DType) -> bool:
    """Whether any of these is a 4-bit type."""
    return any(dtype in FOUR_BIT_DTYPES for dtype in dtypes)


def bit_width(dtype: DType) -> int:
    return 4 if dtype in FOUR_BIT_DTYPES else 8 * SIZE[dtype]


def count_multiple(*dtypes: DType) -> int:
    """What a call's number of elements must be a multiple of. 4-bit types convert in pairs."""
    return 2 if has_four_bits(*dtypes) else 1


@cache
def integer_range(dtype: DType) -> tuple[int, int]:
    count = 1 << bit_width(dtype)
    return (0, count - 1) if dtype.startswith("u") else (-count // 2, count // 2 - 1)


def short_name(dtype: DType) -> str:
    """The type as case ids spell it: `e4m3fn` for `fp8_e4m3fn_t`."""
    return dtype.removeprefix("fp8_").removeprefix("fp4_").removesuffix("_t")


def array_type(dtype: DType) -> "np.dtype[Any]":
    """The NumPy type of the arrays that users pass and get. ml_dtypes is slow to import."""
    import numpy as np

    if dtype == "bfloat16_t" or dtype.startswith(("fp8", "fp4", "int4")):
        import ml_dtypes  # noqa: F401  (registers its type names with NumPy)
    return np.dtype(ARRAY_TYPE[dtype])
