"""The launcher's output as lines of the protocol, for the same judge as any device's replies."""

import zlib
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ascert.devices.ascendc import file_format
from ascert.devices.ascendc.file_format import Entry, Index
from ascert.devices.transport.link import Answer, Crash
from ascert.devices.transport.recorded import MAX_RESULTS_BYTES
from ascert.spec.files import read_bytes
from ascert.spec.language import Language, Note, UserError, note, printable, say
from ascert.spec.protocol import Hello, Reply, Result, Skip, full_hello

CPU_MODE = "CMAKE_ASC_RUN_MODE=cpu"


class Output(msgspec.Struct, frozen=True):
    """The protocol's lines. `remarks` say where the file ends early, and warn of the run mode."""

    lines: bytes
    remarks: list[Note]


def route_hello(gm_bytes: int) -> Hello:
    emulated = say("ascendc.emulated", "en")
    hello = full_hello("ascendc", extensions=["vector", "four-bit", "cube"])
    return replace(hello, checks=False, powerOn=False, gmBytes=gm_bytes, emulated=emulated)


def output_file(results: Path) -> Path:
    """The launcher's output file.

    `results` may be that file, its folder, or the project's folder.
    """
    if not results.is_dir():
        return results
    nested = results / file_format.OUTPUT
    return nested if nested.parent.is_dir() else results / nested.name


def read_output(path: Path, index: Index, hello: Hello, languages: tuple[Language, ...]) -> Output:
    """A file that is cut short answers fewer programs. Any other defect is a `UserError`.

    The protocol carries a skip's reason and `emulated` as text, which is worded in `languages`.
    """

    def worded(message: Note) -> str:
        return " / ".join(map(message.in_, languages))

    if not path.exists():
        raise UserError("ascendc.no-output", path=path)
    content = read_bytes(path, MAX_RESULTS_BYTES)
    head = file_format.OUTPUT_HEAD
    if len(content) < head.size or not content.startswith(file_format.OUTPUT_MAGIC):
        raise UserError("ascendc.not-output", path=path)
    _, export, _, run_mode, name = head.unpack_from(content)
    if export.hex() != index.export:
        raise UserError("ascendc.other-export", path=path)
    remarks = [note("ascendc.cpu-mode")] if _label(run_mode) == CPU_MODE else []
    emulated = " ".join(map(worded, [*remarks, note("ascendc.emulated")]))
    hello = replace(
        hello, name=_label(name) or hello.name, build=_label(run_mode), emulated=emulated
    )
    results = _results(content, [entry for entry in index.entries if not entry.skipped], path)
    answers: list[Answer] = []
    unanswered = []
    for entry in index.entries:
        answer = entry.skipped or next(results, None)
        if answer is None:
            unanswered.append(entry.id)
        elif isinstance(answer, Note):
            answers.append(Skip(entry.id, worded(answer)))
        else:
            answers.append(answer)
    next(results, None)  # raises if bytes follow the last result
    if unanswered:
        remarks.append(
            note("ascendc.unanswered", path=path, count=len(unanswered), id=unanswered[0])
        )
    return Output(msgspec.json.Encoder().encode_lines([hello, *answers]), remarks)


def _results(content: bytes, entries: list[Entry], path: Path) -> Iterator[Answer | Note]:
    start = file_format.OUTPUT_HEAD.size
    crc = zlib.crc32(content[:start])
    for entry in entries:
        body = start + file_format.RESULT_HEAD.size
        end = body + entry.output_bytes
        if end + file_format.CHECKSUM.size > len(content):
            return
        crc = zlib.crc32(content[start:end], crc)
        if file_format.CHECKSUM.unpack_from(content, end) != (crc,):
            raise UserError("ascendc.damaged", path=path, id=entry.id)
        status, code = file_format.RESULT_HEAD.unpack_from(content, start)
        yield _answer(entry, status, code, content[body:end])
        start = end + file_format.CHECKSUM.size
    if start < len(content):
        raise UserError("ascendc.extra", path=path, count=len(content) - start)


def _answer(entry: Entry, status: int, code: int, output: bytes) -> Answer | Note:
    if status == file_format.KERNEL_UNUSABLE:
        return note("ascendc.kernel-unusable", code=code)
    if status == file_format.RUNTIME_ERROR:
        return Crash(entry.id, "exit", note("ascendc.runtime-error", code=code))
    if status != file_format.FINISHED:
        return Crash(entry.id, "exit", note("ascendc.unfinished"))
    replies = {}
    for slot in entry.slots:
        starts = (slot.offset + row * slot.pitch for row in range(slot.rows))
        data = b"".join(output[start : start + slot.size] for start in starts)
        if slot.kind == "value":
            replies[slot.step] = Reply(value=int.from_bytes(data, "little", signed=True))
        else:
            replies[slot.step] = Reply(data.hex())
    return Result(entry.id, [replies.get(step, Reply()) for step in range(entry.steps)])


def _label(field: bytes) -> str:
    return printable(field.rstrip(b"\0").decode(errors="replace"))
