"""Other ways to compute the same elements. They need not be calls that the vendor's pages allow."""

import dataclasses
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any

import numpy as np

from ascert.model.expected import Elements
from ascert.model.numerics.arithmetic import Arithmetic
from ascert.model.numerics.conversion import Conversion
from ascert.model.numerics.formats import Bits, flush_subnormals, show_number
from ascert.spec.dtypes import FOUR_BIT_DTYPES, DType
from ascert.spec.language import Note, note

Recompute = Callable[[Elements], Elements]
_ROUND_MODES = ("RINT", "ROUND", "FLOOR", "CEIL", "TRUNC")
_CONFUSED_TYPES = (
    ("half", "bfloat16_t"),
    ("fp8_e4m3fn_t", "fp8_e5m2_t", "hifloat8_t"),
    FOUR_BIT_DTYPES,
    *((f"int{bits}_t", f"uint{bits}_t") for bits in (8, 16, 32)),
)
_TYPE_FIELDS = ("source_type", "result_type")
_IEEE_LIKE = ("float", "half", "bfloat16_t", "fp8_e4m3fn_t", "fp8_e5m2_t")
_ATOMIC_FUNCTIONS = ("add", "max", "min")


def other_results(old: Elements, got: Bits) -> Iterator[tuple[Note, str, Recompute]]:
    """Each in words, with what it is about. `got` is one wrong element that the device gave."""
    for words, about, value in other_settings(old.operation):
        yield words, about, partial(with_setting, about, value)
    for own in _types_of(old.operation).values():
        for other in (x for alike in _CONFUSED_TYPES if own in alike for x in alike if x != own):
            yield note("as-if.value", name=own, value=other), own, partial(_retyped, own, other)
    if old.operands:
        yield note("as-if.flushes-inputs"), "inputs", _flushing_inputs
        yield note("as-if.flushes-results"), "results", _flushing_results
    dtype = old.operation.result_type
    words = note("as-if.constant", value=show_number(got, dtype) if got.any() else "0")
    yield words, "constant", partial(_constant, dtype, got)


def other_settings(operation: object) -> Iterator[tuple[Note, str, object]]:
    settings: list[tuple[Note, str, object]] = []
    if isinstance(operation, Conversion):
        settings += [
            (note("as-if.value", name="roundMode", value=x), "mode", x) for x in _ROUND_MODES
        ]
        settings += [(note("as-if.keeps-nan"), "keep_nan", True)]
    if isinstance(operation, Conversion | Arithmetic):
        settings += [(note("as-if.saturating"), "saturate", True)]
        settings += [(note("as-if.not-saturating"), "saturate", False)]
    if isinstance(operation, Conversion):
        settings += [(note("as-if.drops-nan"), "keep_nan", False)]
    if isinstance(operation, Arithmetic) and operation.function in _ATOMIC_FUNCTIONS:
        settings += [(note("as-if.function", name=x), "function", x) for x in _ATOMIC_FUNCTIONS]
    return (each for each in settings if getattr(operation, each[1]) != each[2])


def with_setting(name: str, value: object, old: Elements) -> Elements:
    own = getattr(old.operation, name, value)
    if own == value or (name == "function" and own not in _ATOMIC_FUNCTIONS):
        return old
    settings: Any = old.operation
    operation = _edited(settings, name, value)
    return Elements(operation, old.operands, operation.apply(*old.operands))


def _types_of(operation: object) -> dict[str, str]:
    if not isinstance(operation, Conversion | Arithmetic):
        return {}
    return {name: getattr(operation, name) for name in _TYPE_FIELDS if hasattr(operation, name)}


def _retyped(own: str, other: str, old: Elements) -> Elements:
    operation: Any = old.operation
    for name in (name for name, dtype in _types_of(operation).items() if dtype == own):
        operation = _edited(operation, name, other)
    if operation is old.operation:
        return old
    return Elements(operation, old.operands, operation.apply(*old.operands))


@lru_cache(maxsize=1 << 12)
def _edited(operation: Any, name: str, value: object) -> Any:
    return dataclasses.replace(operation, **{name: value})


def _flushing_inputs(old: Elements) -> Elements:
    operation: Any = old.operation
    dtype = getattr(operation, "source_type", operation.result_type)
    if dtype not in _IEEE_LIKE or not isinstance(operation, Conversion | Arithmetic):
        return old
    operands = tuple(flush_subnormals(each, dtype) for each in old.operands)
    return Elements(operation, operands, operation.apply(*operands))


def _flushing_results(old: Elements) -> Elements:
    if (dtype := old.operation.result_type) not in _IEEE_LIKE:
        return old
    return Elements(old.operation, old.operands, flush_subnormals(old.bits, dtype))


def _constant(dtype: DType, value: Bits, old: Elements) -> Elements:
    if old.operation.result_type != dtype and value.any():  # 0 is the same in every type
        return old
    return Elements(old.operation, old.operands, np.full_like(old.bits, value[0]))
