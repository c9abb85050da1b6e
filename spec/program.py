"""Programs as people write them and as they are shown."""

from difflib import get_close_matches
from pathlib import Path
from typing import Any

import msgspec

from ascert.spec import steps as st
from ascert.spec.convert import convert, unknown_name
from ascert.spec.dtypes import SIZE, DType, integer_range
from ascert.spec.files import read_document
from ascert.spec.intervals import short_number
from ascert.spec.language import Note, UserError, note
from ascert.spec.paths import INBOUND, OUTBOUND, PATHS

PROGRAM_VERSION = 1
MAX_STEPS = 100_000
_SHOWN_HEX = 32
_KEYS = ("steps", "before", "twin", "power_on", "program_version")


class ProgramFile(msgspec.Struct, frozen=True, omit_defaults=True):
    """A program, with the runs around it that a failure file may carry.

    `before` is run first, to show state that leaks between runs. `twin` is the valid neighbour
    that a device which refuses by dying must pass. Other keys are free, unless misspelt.
    """

    steps: list[st.Step]
    before: list[st.Step] = []
    twin: list[st.Step] = []
    power_on: bool = False


def load_program(path: Path) -> ProgramFile:
    document = read_document(path)
    if isinstance(document, list):
        document = {"steps": document}
    if not isinstance(document, dict) or "steps" not in document:
        raise UserError("input.no-steps", path=path)
    for key in document.keys() - _KEYS:
        if get_close_matches(str(key).lower(), _KEYS, cutoff=0.8):
            raise UserError("input.in", unknown_name(key, _KEYS), where=path)
    version = document.get("program_version", PROGRAM_VERSION)
    if version not in (PROGRAM_VERSION, str(PROGRAM_VERSION)):
        raise UserError("input.version", path=path, found=version, known=PROGRAM_VERSION)
    runs = {
        key: parse_steps(document.get(key, []), path, key) for key in ("steps", "before", "twin")
    }
    rest: ProgramFile = convert(document | dict.fromkeys(runs, ()), ProgramFile, path)
    return msgspec.structs.replace(rest, **runs)


def parse_steps(raw: Any, where: object = "program", key: str = "steps") -> list[st.Step]:
    """Typed steps, checked to fit the protocol, from wire-format dicts or typed steps."""
    if not isinstance(raw, list | tuple):
        raise UserError("input.no-steps", path=where)
    if len(raw) > MAX_STEPS:
        raise UserError("input.too-many-steps", path=where, limit=MAX_STEPS)
    return [_parse_step(item, f"{where}: {key}[{index}]") for index, item in enumerate(raw)]


def _parse_step(raw: Any, where: str) -> st.Step:
    if type(raw) in st.OP_NAMES:
        raw = msgspec.to_builtins(raw)
    if not isinstance(raw, dict) or "op" not in raw:
        raise UserError("input.in", note("input.missing", name="op"), where=where)
    if str(raw["op"]) not in st.STEP_TYPES:
        raise UserError("input.in", unknown_name(raw["op"], st.STEP_TYPES), where=where)
    if type(raw.get("type")) is int and raw["type"] in (0, 1):
        raw = raw | {"type": (OUTBOUND, INBOUND)[raw["type"]]}
    step: st.Step = convert(raw, st.STEP_TYPES[raw["op"]], where)
    for name, c_type in st.wire_types(raw["op"]).items():
        value = getattr(step, name)
        if c_type == "hex":
            try:
                clean = bytes.fromhex(value).hex()
            except ValueError:
                raise UserError("input.at", note("input.hex"), where=where, place=name) from None
            msgspec.structs.force_setattr(step, name, clean)
        elif type(value) is int:
            low, high = integer_range(c_type)
            if not low <= value <= high:
                cause = note("input.c-type", value=str(value), c_type=c_type)
                raise UserError("input.at", cause, where=where, place=name)
    if problem := _shape_problem(step):
        raise UserError("input.in", problem, where=where)
    return step


def _shape_problem(step: st.Step) -> Note | None:
    def length(name: str, dtype: DType, count: int | None = None) -> Note | None:
        size = len(getattr(step, name)) // 2
        if count is not None and size != count * SIZE[dtype]:
            return note("input.length", name=name, size=size, expected=count * SIZE[dtype])
        return note("input.elements", name=name, dtype=dtype) if size % SIZE[dtype] else None

    match step:
        case st.Cast():
            return length("src", step.srcType)
        case st.CopyOut():
            return length("data", step.dtype)
        case st.Add() | st.Sub() | st.Mul():
            count = len(step.src0) // 2 // SIZE[step.dtype]
            return length("src0", step.dtype) or length("src1", step.dtype, count)
        case st.Mmad():
            left = length("a", step.aType, step.m * step.k)
            return left or length("b", step.bType, step.k * step.n)
        case st.DataCopyPad() if not PATHS[step.type].pads:
            for name in st.PADDING_DEFAULTS:
                if getattr(step, name):
                    return note("input.outbound-padding", name=name)
                msgspec.structs.force_setattr(step, name, msgspec.UNSET)
        case st.DataCopyPad() | st.SetPadValue() if (step.paddingValue or 0) >> 8 * SIZE[
            step.dtype
        ]:
            return note(
                "input.c-type", value=f"paddingValue {step.paddingValue}", c_type=step.dtype
            )
    return None


def describe(step: st.Step) -> str:
    """The step as one line that reads like the C++ call."""
    match step:
        case st.SetCtrlSpr():
            return f"SetCtrlSpr<{step.startBit}, {step.endBit}>({short_number(step.value)})"
        case st.GetCtrlSpr() | st.ResetCtrlSpr():
            return f"{st.op_name(step)}<{step.startBit}, {step.endBit}>()"
        case st.SetLoopModePara():
            numbers = ", ".join(map(short_number, msgspec.structs.astuple(step)[1:]))
            return f"SetLoopModePara({{{numbers}}}, {step.type})"
    fields = msgspec.to_builtins(step)
    op: str = fields.pop("op")
    types = [fields.pop(key) for key in list(fields) if key.endswith(("dtype", "Type"))]
    types += [fields.pop("mode")] if "mode" in fields else []
    arguments = [str(fields.pop(key)) for key in ("type", "mem") if key in fields]
    arguments += [f"{key}={_argument(value)}" for key, value in fields.items()]
    return op + (f"<{', '.join(types)}>" if types else "") + f"({', '.join(arguments)})"


def _argument(value: bool | int | str) -> str:
    if isinstance(value, str):
        return value[:_SHOWN_HEX] + "..." if len(value) > _SHOWN_HEX else value
    return str(value).lower() if isinstance(value, bool) else short_number(value)
