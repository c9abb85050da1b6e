"""Traces: JSON lines of steps or of `run` messages, among log text. They are read as a stream."""

import io
import json
import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple, cast

import msgspec

from ascert.spec import steps as st
from ascert.spec.convert import unknown_name
from ascert.spec.files import MAX_FILE_BYTES, MAX_NESTING, os_error, to_utf8, unique_keys
from ascert.spec.language import Note, UserError, note
from ascert.spec.program import ProgramFile, parse_program, parse_step

_OTHER_MESSAGES = ("hello", "result", "skip", "sweep", "swept", "died")
# The start of what was meant as a JSON object, unlike `{banner}`.
_OBJECT = re.compile(r'\{(\s*("|$)|[^{}]{0,200}\b(op|steps)\b)')
_RUN_MESSAGE = re.compile(r'"msg"\s*:\s*"run"')
_STEP = re.compile(r'"op"\s*:')
_MOST_EXTRA_FIELDS = 20
_LIKENESS = 0.6  # from which a name counts as a misspelling
_FIELDS = {op: msgspec.structs.fields(kind) for op, kind in st.STEP_TYPES.items()}
_NAMES = {op: {"op", *(f.encode_name for f in fields)} for op, fields in _FIELDS.items()}
_OPTIONAL = {f.encode_name for fields in _FIELDS.values() for f in fields if not f.required}
_NO_OPERANDS = {
    op.name: dict.fromkeys(op.vectors, "") for op in (*st.ops_in("cast"), *st.ops_in("elementwise"))
}


class Traced(NamedTuple):
    """One line of a trace: a step of its main program, or a separate program."""

    line: int
    item: st.Step | ProgramFile


class TraceReader:
    """Iterate over it once. `remarks` then says what was passed over that might have mattered."""

    def __init__(self, path: Path, needs_operands: bool = True) -> None:
        """Without `needs_operands`, a Cast or an elementwise op may leave its vectors out."""
        self._path, self._no_operands = path, {} if needs_operands else _NO_OPERANDS
        self._extra_fields: dict[str, None] = {}
        self._remarks: dict[str, Note] = {}
        self._decoder = json.JSONDecoder(object_pairs_hook=lambda p: unique_keys(p, self._where))
        self._where = str(path)

    def __iter__(self) -> Iterator[Traced]:
        name = str(self._path)
        for number, line in enumerate(text_lines(self._path), 1):
            self._where = f"{name}:{number}"
            message = self._message(line, number)
            if message and (item := self._item(message)):
                yield Traced(number, item)

    @property
    def remarks(self) -> list[Note]:
        found = list(self._remarks.values())
        if self._extra_fields:
            names = ", ".join(self._extra_fields)
            found.append(note("trace.extra-fields", path=self._path, names=names))
        return found

    def _message(self, line: str, number: int) -> dict[str, Any] | None:
        """None for log text. A `run` message may follow a prefix, such as a log's `> `."""
        if line.startswith('{"'):  # nearly every line, so it gets the quickest decoder
            try:
                plain: dict[str, Any] = msgspec.json.decode(line)
            except (msgspec.DecodeError, ValueError, RecursionError):
                plain = {}
            if len(plain) == line.count('":') > 0:  # which shows that no key is repeated
                return plain
        found = _OBJECT.search(line)
        start = found.start() if found else 0
        has_prefix = line[:start].replace("\ufeff", "").strip()  # files may have been joined
        if not found or (has_prefix and not _RUN_MESSAGE.search(line)):
            if _STEP.search(line):  # perhaps an echo of a step, which must not run twice
                self._remark("trace.step-in-text", number)
            return None
        try:
            message, end = self._decoder.raw_decode(line, start)
            if _STEP.search(line, end):
                raise json.JSONDecodeError("", line, end)
        except json.JSONDecodeError as error:
            if not line.endswith("\n") and not line.rstrip().endswith("}"):
                self._remark("trace.cut-short", number)
                return None
            place = {"path": self._path, "line": number, "column": error.pos + 1}
            raise UserError("trace.not-an-object", **place) from None
        except RecursionError:
            raise UserError("input.too-deep", path=self._where, limit=MAX_NESTING) from None
        except ValueError:
            raise UserError("input.number", path=self._where) from None
        return cast(dict[str, Any], message)

    def _remark(self, key: str, number: int) -> None:
        self._remarks.setdefault(key, note(key, path=self._path, line=number))

    def _item(self, message: dict[str, Any]) -> st.Step | ProgramFile | None:
        if (kind := message.get("msg")) and kind in _OTHER_MESSAGES:
            return None
        if "op" in message:
            return parse_step(self._without_extras(message), self._where)
        steps = message.get("steps")
        if kind == "run" or (isinstance(steps, list) and any(map(_is_step, steps))):
            if kind not in (None, "run"):
                problem = unknown_name(kind, ("run", *_OTHER_MESSAGES))
                raise UserError("input.at", problem, where=self._where, place="msg")
            if isinstance(steps, list):
                message["steps"] = [self._without_extras(step) for step in steps]
            return parse_program(message, self._where)
        for key, value in message.items():
            if isinstance(value, str) and value in st.OPS and _nearest(key, ["op", "opcode"]):
                raise UserError("input.in", unknown_name(key, ["op"]), where=self._where)
        return None

    def _without_extras(self, step: Any) -> Any:
        """Removes the fields that the op does not have.

        One that looks like a misspelling of a missing field is kept, so that the step is refused.
        """
        if not _is_step(step) or (op := str(step["op"])) not in st.OPS:
            return step
        if op in self._no_operands and step.keys().isdisjoint(self._no_operands[op]):
            step |= self._no_operands[op]
        for name in _extra_names(op, tuple(step)):
            del step[name]
            if name not in self._extra_fields and len(self._extra_fields) < _MOST_EXTRA_FIELDS:
                self._extra_fields[name[:80]] = None
        return step


def _is_step(value: Any) -> bool:
    return isinstance(value, dict) and "op" in value


@lru_cache(maxsize=1024)
def _extra_names(op: str, given: tuple[str, ...]) -> list[str]:
    missing = sorted(_NAMES[op].difference(given))
    unknown = [name for name in given if name not in _NAMES[op]]
    if not missing:
        return unknown
    # Another op's field, such as `srcGap` for `srcStride`, counts as a misspelling too.
    return [name for name in unknown if name not in _OPTIONAL and not _nearest(name, missing)]


def _nearest(name: str, fields: list[str]) -> bool:
    """Whether it is close to one of them, or a part of one, as `len` is of `blockLen`."""
    name, fields = re.sub(r"[\W_]", "", name[:80].lower()), [field.lower() for field in fields]
    is_part = len(name) > 2 and any(name in field for field in fields)
    return is_part or bool(get_close_matches(name, fields, cutoff=_LIKENESS))


def is_trace(path: Path) -> bool:
    """Decides by the suffix. A `.json` file is a trace if it holds JSON lines."""
    suffix = path.suffix.lower()
    if suffix != ".json":
        return suffix not in (".yaml", ".yml")
    lines = (line for line in text_lines(path) if line.strip())
    try:
        first = json.loads(next(lines, ""))
    except (ValueError, RecursionError):
        return False
    return isinstance(first, dict) and ("op" in first or next(lines, None) is not None)


def text_lines(path: Path) -> Iterator[str]:
    """A simulator's log and its trace may differ in encoding, so each line is decoded alone."""
    from bs4.dammit import EncodingDetector  # slow to import

    try:
        with path.open("rb") as file:
            _, marked = EncodingDetector.strip_byte_order_mark(file.peek(4)[:4])
            encoding = marked or "utf-8"
            text = io.TextIOWrapper(file, encoding, "replace" if marked else "surrogateescape")
            for number, line in enumerate(iter(partial(text.readline, MAX_FILE_BYTES), ""), 1):
                if len(line) == MAX_FILE_BYTES:
                    where, limit = f"{path}:{number}", MAX_FILE_BYTES >> 20
                    raise UserError("input.too-large", path=where, limit=limit)
                if not marked and not line.isascii():
                    line = to_utf8(line.encode(errors="surrogateescape")).decode(errors="replace")
                yield line
    except OSError as error:
        raise os_error(error, path) from None
