"""The files that pass between ascert and the launcher. templates/main.asc has the other side.

All numbers are little-endian 64-bit words.
"""

import struct
from typing import Annotated, Literal

import msgspec

from ascert.spec.language import Note

INPUT, OUTPUT = "input/programs.bin", "output/results.bin"
INPUT_MAGIC, OUTPUT_MAGIC = b"ASCERTI1", b"ASCERTO1"
ID_BYTES, LABEL_BYTES = 16, 128
RECORD_WORDS = 12  # the number of the call, then its arguments
SLOT_ALIGNMENT = 64  # of operands and of each row of a reply; also the width of a fractal in L0C

INPUT_HEAD = struct.Struct(f"<8s{ID_BYTES}sQ")  # magic, export, programs
PROGRAM_HEAD = struct.Struct("<4Q")  # kernel, steps, bytes of input, bytes of output
# magic, export, start time, run mode, device name
OUTPUT_HEAD = struct.Struct(f"<8s{ID_BYTES}sQ{LABEL_BYTES}s{LABEL_BYTES}s")
RESULT_HEAD = struct.Struct("<2q")  # status, the runtime's error code
# The CRC-32 of everything before it, so that a result only fits the header of its own run. Earlier
# checksums are left out of it, because a CRC over data and that data's own CRC is a constant.
CHECKSUM = struct.Struct("<Q")

FINISHED, RUNTIME_ERROR, UNFINISHED, KERNEL_UNUSABLE = range(4)

Size = Annotated[int, msgspec.Meta(ge=0)]


class Slot(msgspec.Struct, frozen=True, array_like=True):
    """Where a step's reply lies in its program's output: `rows` of `size` bytes, `pitch` apart."""

    step: Size
    kind: Literal["data", "value"]
    offset: Size
    size: Size
    rows: Size = 1
    pitch: Size = 0


class Entry(msgspec.Struct, frozen=True, omit_defaults=True):
    """One exported program. With `skipped` it is in no kernel, and has no result in the output."""

    id: str
    steps: Size = 0
    output_bytes: Size = 0
    slots: list[Slot] = []
    skipped: Note | None = None


class Index(msgspec.Struct, frozen=True):
    """What is needed to read the output of one export."""

    version: Literal[1]
    export: str
    entries: list[Entry]
