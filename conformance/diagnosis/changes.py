"""The simple changes to a program, or to the model, that may explain a device's answers."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple, get_args

from msgspec.structs import replace

from ascert.model.expected import Elements
from ascert.model.features import Call
from ascert.model.machine import Machine
from ascert.model.numerics.arithmetic import Arithmetic
from ascert.model.numerics.conversion import Conversion
from ascert.model.outcome import Outcome
from ascert.spec import steps as st
from ascert.spec.dtypes import FOUR_BIT_DTYPES, SIZE, DType
from ascert.spec.language import Note, note
from ascert.spec.schema import FieldRule

Edit = Callable[[Any], Any]
_WIDTHS = (8, 16, 32)  # those of C types; any other would be fitted to the data
_ROUND_MODES = ("RINT", "ROUND", "FLOOR", "CEIL", "TRUNC")
_FLOAT_BYTES: tuple[DType, ...] = ("fp8_e4m3fn_t", "fp8_e5m2_t", "hifloat8_t")
_CONFUSED_TYPES = (_FLOAT_BYTES, FOUR_BIT_DTYPES)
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


class Change(NamedTuple):
    """`run` takes the place of a call. Changes that are `about` the same thing exclude each other.

    One with `omits` applies to each call that this picks, and any other to the failing calls.
    """

    words: Note
    about: str
    run: Callable[[Machine, Call], Outcome]
    omits: Callable[[Call], bool] | None = None


def changes_for(call: Call) -> Iterator[Change]:
    """Those that could make a difference to this call. The more telling kinds come first."""
    yield from _omissions(call)
    yield from _other_codes(call)
    if isinstance(call.outcome.expected, Elements):
        yield from _other_operations(call.outcome.expected)
    if call.op.family in ("copy", "elementwise"):
        for words, about, edit in _misreadings(call.step):
            yield Change(words, about, _with_step(type(call.step), edit))
    if call.outcome.loop and call.step.type in call.outcome.looped:
        for words, about, edit in _misreadings(call.outcome.loop):
            yield Change(words, about, _with_loop(edit))


def _omissions(call: Call) -> Iterator[Change]:
    """Of each kind of earlier call, and then of only those on one path or field."""
    kinds: dict[tuple[str, str], None] = {}
    earlier = call.previous
    while earlier:
        if earlier.op.family in ("state", "atomic-setter") and not earlier.op.reply:
            kinds |= dict.fromkeys([(earlier.op.name, ""), (earlier.op.name, _which(earlier))])
        earlier = earlier.previous
    for op, which in sorted(kinds, key=lambda kind: bool(kind[1])):

        def omits(each: Call, op: str = op, which: str = which) -> bool:
            return each.op.name == op and which in ("", _which(each)) and not each.is_refused

        name = f"{op}({which})" if which else op
        yield Change(note("as-if.omitted", call=name), name, lambda *_: Outcome(), omits)


def _which(call: Call) -> str:
    return str(call["path"] or (call["bits"] if call["bits"].startswith("CTRL") else ""))


def _other_codes(call: Call) -> Iterator[Change]:
    for key, taken in reversed(dict(call.outcome.ctrl).items()):  # the most specific is read last
        field = call.spec.fields[key]
        for code in (code for code in field.codes if code != taken):
            words = note("as-if.value", name=field.label, value=code)
            yield Change(words, field.label, _with_code(field, code))


def _with_code(field: FieldRule, code: int) -> Callable[[Machine, Call], Outcome]:
    def run(machine: Machine, call: Call) -> Outcome:
        held = machine.ctrl.code(field.id)
        machine.step(st.SetCtrlSpr(*field.bits, code))
        outcome = machine.step(call.step)
        machine.step(st.SetCtrlSpr(*field.bits, held))
        return outcome

    return run


def _other_operations(expected: Elements) -> Iterator[Change]:
    """These need not be calls that the vendor's pages allow, so the model's operation is edited."""
    operation = expected.operation
    if isinstance(operation, Conversion):
        source = operation.source_type
        for mode in _ROUND_MODES:
            yield _with_operation(note("as-if.value", name="roundMode", value=mode), mode=mode)
        for other in next((each for each in _CONFUSED_TYPES if source in each), ()):
            words = note("as-if.value", name="srcType", value=other)
            yield _with_operation(words, source_type=other)
        yield _with_operation(note("as-if.keeps-nan"), keep_nan=True)
    if isinstance(operation, Conversion | Arithmetic):
        yield _with_operation(note("as-if.saturating"), saturate=True)
        yield _with_operation(note("as-if.not-saturating"), saturate=False)


def _with_operation(words: Note, **switch: Any) -> Change:
    def run(machine: Machine, call: Call) -> Outcome:
        outcome = machine.step(call.step)
        old: Any = outcome.expected
        if not isinstance(old, Elements) or not hasattr(old.operation, about):
            return outcome
        operation: Any = old.operation
        is_other_size = about == "source_type" and SIZE[operation.source_type] != 1
        if not is_other_size:
            operation = dataclasses.replace(operation, **switch)
            outcome.expected = Elements(operation, old.operands, operation.apply(*old.operands))
        return outcome

    (about,) = switch
    return Change(words, about, run)


def _misreadings(step: st.Step) -> Iterator[tuple[Note, str, Edit]]:
    """An argument is ignored, cut short, or taken for another."""
    for name in st.numeric_fields(st.op_name(step), getattr(step, "type", None)):
        value, idle = getattr(step, name), int(name.endswith(("Size", "Count")))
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
    if isinstance(step, st.DataCopyPad):
        for mode in (mode for mode in get_args(st.PadMode) if mode != step.mode):
            yield note("as-if.value", name="mode", value=mode), "mode", _setting("mode", mode)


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
    return isinstance(getattr(step, name), int | str)


def _with_step(kind: type, edit: Edit) -> Callable[[Machine, Call], Outcome]:
    return lambda machine, call: machine.step(
        edit(call.step) if isinstance(call.step, kind) else call.step
    )


def _with_loop(edit: Edit) -> Callable[[Machine, Call], Outcome]:
    def run(machine: Machine, call: Call) -> Outcome:
        settings = machine.loops.state.settings(getattr(call.step, "type", -1))
        if not settings:
            return machine.step(call.step)
        settings.append(edit(settings[-1]))
        outcome = machine.step(call.step)
        settings.pop()
        return outcome

    return run
