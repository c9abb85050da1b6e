"""A block's output file for an export of vectors, as lines of the protocol."""

import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from ascert.conformance.offline.bundle import MANIFEST, Manifest, check_unchanged
from ascert.conformance.offline.vectors import Index, Program
from ascert.conformance.results import Report
from ascert.devices.transport.link import Answer, Crash
from ascert.devices.transport.recorded import MAX_RESULTS_BYTES
from ascert.spec.dtypes import SIZE, bit_width
from ascert.spec.files import read_utf8
from ascert.spec.language import Language, Note, UserError, note
from ascert.spec.protocol import Reply, Result

_COMMENT = re.compile(rb"//[^\n]*|/\*.*?\*/", re.S)
_WORD = re.compile(rb"@?[0-9a-fxz][0-9a-fxz_]*", re.I)
_HEX = b"0123456789abcdefABCDEF"
_SHOWN_CAUSES = 10


class BlockOutput(NamedTuple):
    lines: bytes
    programs: list[Program]
    words: int

    def remarks(self, report: Report, path: Path) -> Iterator[Note]:
        """Where the file ends early, and which vector shows each cause."""
        starts = [0, *accumulate(span.count for p in self.programs for span in p.spans)]
        if self.words < starts[-1]:
            yield note("vectors.too-few", path=path, found=self.words, count=starts[-1])
        places = [(p.id.rpartition("@")[0], span.step) for p in self.programs for span in p.spans]
        first_vector = dict(zip(places, starts, strict=False))  # a case follows its `before`
        for cause in report.causes[:_SHOWN_CAUSES]:
            failure = cause.failure
            place = cause.example, -1 if failure.step is None else failure.step
            if failure.element is not None and place in first_vector:
                vector = first_vector[place] + failure.element
                yield note("vectors.cause-at", case=cause.example, vector=vector)


def read_results(
    folder: Path, manifest: Manifest, results: Path, languages: tuple[Language, ...]
) -> BlockOutput:
    for name in manifest.files:
        check_unchanged(folder, manifest, name)
    try:
        programs = msgspec.convert(manifest.details, Index).programs
    except msgspec.ValidationError:
        where = {"path": folder / MANIFEST, "place": "`$.details`"}
        raise UserError("offline.bad-manifest", **where) from None
    words, answers, start = _words(results), list[Answer](), 0
    if len(words) > (count := sum(span.count for p in programs for span in p.spans)):
        raise UserError("vectors.too-many", path=results, found=len(words), count=count)
    for program in programs:
        end = start + sum(span.count for span in program.spans)
        if end <= len(words):
            answers.append(_answer(program, words, start))
        start = end
    emulated = " / ".join(note("vectors.emulated").in_(lang) for lang in languages)
    emulated = (manifest.hello.emulated or "").replace(note("vectors.emulated").in_("en"), emulated)
    hello = msgspec.structs.replace(manifest.hello, emulated=emulated)
    return BlockOutput(msgspec.json.Encoder().encode_lines([hello, *answers]), programs, len(words))


def _words(path: Path) -> list[bytes]:
    """As `$writememh` or `$fdisplay` writes them, but an address may not skip or go back."""
    text = _COMMENT.sub(lambda found: b" " + b"\n" * found[0].count(b"\n"), _content(path))
    if not text.translate(None, _HEX + b" \t\r\n"):
        return text.split()
    words: list[bytes] = []
    for number, line in enumerate(text.splitlines(), 1):
        for word in line.split():
            if not _WORD.fullmatch(word):
                shown = word[:40].decode(errors="replace")
                raise UserError("vectors.not-hex", path=path, line=number, word=shown)
            digits = word.lower().replace(b"_", b"").removeprefix(b"@")
            if not word.startswith(b"@"):
                words.append(digits)
            elif digits.lstrip(b"0") != (b"%x" % len(words)).lstrip(b"0"):
                raise UserError("vectors.address", path=path, line=number, expected=len(words))
    return words


def _content(path: Path) -> bytes:
    """A last word that was cut short must not be read as a smaller number."""
    content = read_utf8(path, MAX_RESULTS_BYTES)
    *_, previous, last = [b"", b"", *content[-200:].split()]
    is_cut = content.endswith(last) and len(last) < len(previous)
    return content.removesuffix(last) if is_cut else content


def _answer(program: Program, words: list[bytes], start: int) -> Answer:
    """Bits above the width of a result are not looked at, so one port serves every type."""
    replies = [Reply()] * program.steps
    for span in program.spans:
        digits, own = bit_width(span.result) // 4, words[start : start + span.count]
        low = [word[-digits:] for word in own]
        if b"".join(low).strip(_HEX):
            vector = start + next(at for at, word in enumerate(low) if word.strip(_HEX))
            return Crash(program.id, "garbage", note("vectors.unknown-bits", vector=vector))
        values = [int(word, 16) for word in low]
        replies[span.step] = Reply(np.array(values, f"<u{SIZE[span.result]}").tobytes().hex())
        start += span.count
    return Result(program.id, replies)
