"""Ways to take a call's arguments wrongly."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import Any, get_args

from msgspec.structs import asdict, replace

from ascert.spec import steps as st
from ascert.spec.language import Note, note

Edit = Callable[[Any], Any]
_WIDTHS = (8, 16, 32)  # those of C types; any other would be fitted to the data
_LOOP_STRIDES = ("loop1SrcStride", "loop1DstStride", "loop2SrcStride", "loop2DstStride")
# Arguments that may be held in the same type.
_ALIKE = {
    "strides": _LOOP_STRIDES,
    "sizes": ("loop1Size", "loop2Size"),
    "gaps": ("srcStride", "dstStride", "srcGap", "dstGap"),
    "addresses": ("src", "dst"),
}
_SWAPS = (
    ("srcStride", "dstStride"), ("srcGap", "dstGap"), ("leftPadding", "rightPadding"),
    ("loop1Size", "loop2Size"), ("src0", "src1"),
    *combinations(_LOOP_STRIDES, 2),
)  # fmt: skip

_DISTANCES = ("blockLen", *_LOOP_STRIDES, *_ALIKE["gaps"], *_ALIKE["addresses"])
_BLOCK = 32  # bytes
_MISCOUNTS: dict[str, Callable[[int], int]] = {
    "one-less": lambda count: count - (count > 1),
    "one-more": lambda count: count + 1,
}
# Some distances are given in bytes and some in blocks, and some must be aligned.
_MISMEASURES: dict[str, Callable[[int], int]] = {
    "multiplied": lambda size: size * _BLOCK,
    "divided": lambda size: size // _BLOCK,
    "rounded-down": lambda size: size - size % _BLOCK,
    "rounded-up": lambda size: size + -size % _BLOCK,
}


def misreadings(step: st.Step) -> Iterator[tuple[Note, str, Edit]]:
    """An argument is ignored, cut short, or taken for another; or the op is."""
    for name in st.numeric_fields(st.op_name(step), getattr(step, "type", None)):
        value, idle = getattr(step, name), int(_is_count(name))
        if value != idle and name not in ("src", "dst", "blockLen", "scalar"):
            yield note("as-if.value", name=name, value=idle), name, _setting(name, idle)
        for bits in (bits for bits in _WIDTHS if value >> bits):
            yield note("as-if.width", name=name, bits=bits), name, _cutting([name], bits)
    for key, names in _ALIKE.items():
        widest = max(_numbers(step, names).values(), default=0)
        for bits in (bits for bits in _WIDTHS if widest >> bits):
            yield note(f"as-if.{key}-width", bits=bits), key, _cutting(names, bits)
    for first, second in _SWAPS:
        if getattr(step, first, None) != getattr(step, second, None):
            words = note("as-if.swapped", first=first, second=second)
            yield words, f"{first} {second}", _swapping(first, second)
    if (own := st.op_of(step)).family == "elementwise":
        for op in st.OPS.values():
            if op is not own and op.step.__base__ is own.step.__base__:
                yield note("as-if.value", name=own.name, value=op.name), "op", partial(_as_op, op)
    if isinstance(step, st.DataCopyPad):
        for mode in (mode for mode in get_args(st.PadMode) if mode != step.mode):
            yield note("as-if.value", name="mode", value=mode), "mode", _setting("mode", mode)
        if step.isPad:
            yield (
                note("as-if.value", name="isPad", value="false"),
                "isPad",
                _setting("isPad", False),
            )


def miscalculations(step: st.Step) -> Iterator[tuple[Note, str, Edit]]:
    """A count of a copy or loop is off by one, or a distance is in other units or aligned."""
    for name in st.numeric_fields(st.op_name(step), getattr(step, "type", None)):
        ways = _MISCOUNTS if _is_count(name) else _MISMEASURES if name in _DISTANCES else {}
        for key, function in ways.items():
            if function(value := getattr(step, name)) != value:
                yield note(f"as-if.{key}", name=name), name, partial(_mapped, name, function)


def _is_count(name: str) -> bool:
    return name.endswith(("Size", "Count"))


def _as_op(op: st.Op, step: st.Step) -> st.Step:
    return op.step(**asdict(step))


def _mapped(name: str, function: Callable[[int], int], step: st.Step) -> st.Step:
    return replace(step, **{key: function(x) for key, x in _numbers(step, [name]).items()})


def _setting(name: str, value: object) -> Edit:
    return lambda step: replace(step, **{name: value}) if _has(step, name) else step


def _cutting(names: Sequence[str], bits: int) -> Edit:
    return lambda step: replace(
        step, **{name: value % (1 << bits) for name, value in _numbers(step, names).items()}
    )


def _numbers(step: st.Step, names: Sequence[str]) -> dict[str, int]:
    return {name: value for name in names if type(value := getattr(step, name, None)) is int}


def _swapping(first: str, second: str) -> Edit:
    return lambda step: replace(
        step, **{first: getattr(step, second), second: getattr(step, first)}
    )


def _has(step: st.Step, name: str) -> bool:
    return isinstance(getattr(step, name, None), int | str)
