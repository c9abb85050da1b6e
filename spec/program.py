"""Programs as people write them and as they are shown."""

from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args

import msgspec

from ascert.spec import steps as st
from ascert.spec.convert import convert, unknown_name
from ascert.spec.dtypes import FOUR_BIT_DTYPES, SIZE, DType, has_four_bits, integer_range
from ascert.spec.files import read_document
from ascert.spec.intervals import short_number
from ascert.spec.language import Note, UserError, note
from ascert.spec.paths import CORE_PATHS, PATHS, Direction

PROGRAM_VERSION = 1
MAX_STEPS = 100_000
_SHOWN_HEX = 32
_JSON_TYPES = frozenset({str, int, bool})
_FOUR_BIT = frozenset(FOUR_BIT_DTYPES)
_KEYS = ("steps", "before", "twin", "power_on", "program_version")
# Of each step, the fields that hold hex, and the range of each that holds a number.
_FIELDS = {
    op.step: (
        [name for name, kind in types.items() if kind == "hex"],
        [(name, *integer_range(kind)) for name, kind in types.items() if kind != "hex"],
    )
    for op in st.OPS.values()
    for types in [st.wire_types(op.name)]
}


class ProgramFile(msgspec.Struct, frozen=True, omit_defaults=True):
    """A program, and the other programs that a failure file may hold.

    `before` is run first, to show state that leaks between programs. `twin` is the nearest valid
    program, which a device that refuses by aborting must pass. Other keys are ignored, unless they
    look like a misspelling of these.
    """

    steps: list[st.Step]
    before: list[st.Step] = []
    twin: list[st.Step] = []
    power_on: bool = False


def load_program(path: Path) -> ProgramFile:
    return parse_program(read_document(path), path)


def parse_program(document: Any, path: Path | str) -> ProgramFile:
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
    return [parse_step(item, f"{where}: {key}[{index}]") for index, item in enumerate(raw)]


def parse_step(raw: Any, where: str) -> st.Step:
    raw = msgspec.to_builtins(raw) if type(raw) in st.OP_NAMES else plain_values(raw)
    if not isinstance(raw, dict) or "op" not in raw:
        raise UserError("input.in", note("input.missing", name="op"), where=where)
    if (op := st.OPS.get(str(raw["op"]))) is None:
        raise UserError("input.in", unknown_name(raw["op"], st.STEP_TYPES), where=where)
    # Other codes stay numbers, since only some devices have a path for them.
    if type(raw.get("type")) is int and 0 <= raw["type"] < len(CORE_PATHS):
        raw = raw | {"type": get_args(Direction)[raw["type"]]}
    step: st.Step = convert(raw, op.step, where)
    hex_fields, ranges = _FIELDS[op.step]
    for name in hex_fields:
        try:
            msgspec.structs.force_setattr(step, name, bytes.fromhex(getattr(step, name)).hex())
        except ValueError:
            raise UserError("input.at", note("input.hex"), where=where, place=name) from None
    for name, low, high in ranges:
        if type(value := raw.get(name)) is int and not low <= value <= high:
            cause = note("input.c-type", value=str(value), c_type=st.wire_types(op.name)[name])
            raise UserError("input.at", cause, where=where, place=name)
    if op.operands and (problem := _padding_problem(step) or _operand_problem(step)):
        raise UserError("input.in", problem, where=where)
    if not _FOUR_BIT.isdisjoint(raw.values()) and (problem := four_bit_problem(step)):
        raise UserError("input.in", problem, where=where)
    return step


def plain_values(fields: Any) -> Any:
    """A step or reply as JSON holds it. Python callers may give bytes, arrays and NumPy numbers."""
    if not isinstance(fields, dict) or _JSON_TYPES.issuperset(map(type, fields.values())):
        return fields
    return {name: _plain(value) for name, value in fields.items()}


def _plain(value: Any) -> Any:
    if isinstance(value, bytes | bytearray | memoryview):
        return value.hex()
    if type(value).__module__ == "numpy":  # which is slow to import
        return value.tobytes().hex() if value.ndim else value.item()
    return value


def _padding_problem(step: st.Step) -> Note | None:
    """On a path that does not pad, the padding fields may hold only zeros, which are dropped."""
    if isinstance(step, st.DataCopyPad) and not PATHS[step.type].pads:
        for name in st.PADDING_DEFAULTS:
            if getattr(step, name):
                return note("input.outbound-padding", name=name)
            msgspec.structs.force_setattr(step, name, msgspec.UNSET)
    return None


def _operand_problem(step: st.Step) -> Note | None:
    """A scalar must fit its type, and the vectors must hold the right number of whole elements."""
    counts = {"a": step.m * step.k, "b": step.k * step.n} if isinstance(step, st.Mmad) else {}
    operands = st.op_of(step).operands
    for name, type_field in operands.items():
        value, dtype = getattr(step, name), getattr(step, type_field)
        if not isinstance(value, str):
            if (value or 0) >= 256 ** SIZE[dtype]:
                return note("input.c-type", value=f"{name} {value}", c_type=dtype)
            continue
        size = len(value) // 2
        if name in counts and size != counts[name] * SIZE[dtype]:
            return note("input.length", name=name, size=size, expected=counts[name] * SIZE[dtype])
        if size % SIZE[dtype]:
            return note("input.elements", name=name, dtype=dtype)
        counts = counts or dict.fromkeys(operands, size // SIZE[dtype])  # as many as the first
    return None


def four_bit_problem(step: st.Step) -> Note | None:
    """Only Cast takes a 4-bit type, in pairs of elements, each in the low half of a byte."""
    if not isinstance(step, st.Cast):
        named: list[DType] = [x for x in msgspec.structs.astuple(step) if x in FOUR_BIT_DTYPES]
        return note("input.only-cast", dtype=named[0]) if named else None
    count = len(step.src) // (2 * SIZE[step.srcType])
    if has_four_bits(step.srcType, step.dstType) and count % 2:
        return note("input.odd-count", name="src", count=count)
    if has_four_bits(step.srcType) and (rest := step.src[::2].lstrip("0")):
        return note("input.high-nibble", name="src", index=count - len(rest), dtype=step.srcType)
    return None


def describe(step: st.Step) -> str:
    """The step as one line that reads like the C++ call."""
    match step:
        case st.SetCtrlSpr():
            return f"SetCtrlSpr<{step.startBit}, {step.endBit}>({short_number(step.value)})"
        case st.GetCtrlSpr() | st.ResetCtrlSpr():
            return f"{st.op_name(step)}<{step.startBit}, {step.endBit}>()"
    fields = msgspec.to_builtins(step)
    op: str = fields.pop("op")
    row = st.OPS[op]
    in_template = ("dtype", *row.operands.values(), row.result_type, "mode")
    template = [fields.pop(key) for key in in_template if key in fields]
    arguments = [str(fields.pop(key)) for key in ("type", "mem") if key in fields]
    arguments += [f"{key}={_argument(value)}" for key, value in fields.items()]
    name = f"{op}<{', '.join(template)}>" if template else op
    return f"{name}({', '.join(arguments)})"


def _argument(value: bool | int | str) -> str:
    if isinstance(value, str):
        return value[:_SHOWN_HEX] + "..." if len(value) > _SHOWN_HEX else value
    return str(value).lower() if isinstance(value, bool) else short_number(value)
