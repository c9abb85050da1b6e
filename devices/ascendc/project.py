"""Turns programs into the files of a CMake project."""

import secrets
import struct
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field

import jinja2

from ascert.devices.ascendc import calls, file_format
from ascert.devices.ascendc.calls import Call, Core, Inexpressible, round_up
from ascert.devices.ascendc.compile_checks import compile_checks
from ascert.devices.ascendc.file_format import Entry, Index, Slot
from ascert.spec import fields
from ascert.spec import steps as st
from ascert.spec.language import languages, say
from ascert.spec.protocol import Run
from ascert.spec.rulebook import Spec

# How many distinct calls a kernel may have besides one program's. This limits its compile time.
CALLS_A_KERNEL = 128
_FIXED_FILES = ("main.asc", "harness.h", "vector_steps.h", "cube_steps.h", "run.sh")
_WORD = (1 << 64) - 1

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("ascert.devices.ascendc"),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)


@dataclass
class Kernel:
    """One translation unit. `lines` gives each (place, code) its number in the kernel's switch."""

    number: int
    core: Core
    lines: dict[tuple[calls.Place, str], int] = field(default_factory=dict)


def write_project(
    programs: Iterable[Run], spec: Spec, arena_bytes: int
) -> tuple[Index, dict[str, bytes]]:
    """The index and the files. The programs must be valid, and use at most `arena_bytes` of GM.

    Each export gets a random id, so that the output of an earlier one is refused.
    """
    export = secrets.token_bytes(file_format.ID_BYTES)
    kernels: list[Kernel] = []
    entries, packed, extensions = [], [], set()
    for program in programs:
        try:
            step_calls = [calls.call_for(step, spec) for step in program.steps]
        except Inexpressible as refusal:
            entries.append(Entry(program.id, skipped=refusal.note))
            continue
        entry, content = _pack(program.id, step_calls, _kernel_for(step_calls, kernels))
        entries.append(entry)
        packed.append(content)
        extensions |= {st.op_of(step).extension for step in program.steps}
    head = file_format.INPUT_HEAD.pack(file_format.INPUT_MAGIC, export, len(packed))
    data = b"".join([head, *packed])
    files = _sources(spec, kernels, export.hex(), zlib.crc32(data), arena_bytes, extensions)
    return Index(1, export.hex(), entries), files | {file_format.INPUT: data}


def _kernel_for(step_calls: list[Call], kernels: list[Kernel]) -> Kernel:
    core = calls.core_for(step_calls)
    lines = dict.fromkeys((call.place, call.code) for call in step_calls)
    for kernel in reversed(kernels):
        new = len(lines.keys() - kernel.lines.keys())
        fits = not new or len(kernel.lines) + new <= len(lines) + CALLS_A_KERNEL
        if kernel.core == core and fits:
            break
    else:
        kernels.append(kernel := Kernel(len(kernels), core))
    for line in lines:
        kernel.lines.setdefault(line, len(kernel.lines))
    return kernel


def _pack(run_id: str, step_calls: list[Call], kernel: Kernel) -> tuple[Entry, bytes]:
    """One program's input: a record for each step, then the operands.

    The first slot of its output is reserved for the kernel's mark that it finished.
    """
    record = struct.Struct(f"<{file_format.RECORD_WORDS}Q")
    content, output_bytes = bytearray(len(step_calls) * record.size), file_format.SLOT_ALIGNMENT
    slots = []
    for position, call in enumerate(step_calls):
        words = [kernel.lines[call.place, call.code], *(value & _WORD for value in call.numbers)]
        for operand in call.operands:
            content += bytes(-len(content) % file_format.SLOT_ALIGNMENT)
            words.append(len(content))
            content += operand
        if call.reply:
            words.append(output_bytes)
            size, rows = call.reply_bytes, call.reply_rows
            pitch = round_up(size, file_format.SLOT_ALIGNMENT)
            slots.append(Slot(position, call.reply, output_bytes, size, rows, pitch))
            output_bytes += rows * pitch
        words += [0] * (file_format.RECORD_WORDS - len(words))
        record.pack_into(content, position * record.size, *words)
    head = file_format.PROGRAM_HEAD.pack(kernel.number, len(step_calls), len(content), output_bytes)
    return Entry(run_id, len(step_calls), output_bytes, slots), head + content


def _sources(
    spec: Spec, kernels: list[Kernel], export: str, crc: int, arena_bytes: int, extensions: set[str]
) -> dict[str, bytes]:
    checks = compile_checks(spec)
    defaults = [st.SetCtrlSpr(*rule.bits, rule.default) for rule in spec.fields.values()]
    # Only the ops of the extensions in use, so that other exports do not need them in the
    # toolchain.
    elementwise = st.ops_in("elementwise", extensions)
    values = {
        "elementwise": {op.name: calls.REG_ARGUMENTS[tuple(op.operands)] for op in elementwise},
        "kernels": kernels,
        "checks": checks,
        "export": export,
        "input_crc": crc,
        "arena_bytes": arena_bytes,
        "ub_bytes": spec.amounts["memory.ub-usable"],
        "atomics": spec.fields[fields.ATOMIC_TYPE],
        "inherited": spec.fields[fields.FLOAT_SATURATION],
        "cpu_mode": [say("ascendc.cpu-mode", lang) for lang in languages("both")],
        "defaults": [calls.set_ctrl(step) for step in defaults],
        "file_format": file_format,
        "calls": calls,
    }

    def render(name: str, **more: object) -> bytes:
        return _TEMPLATES.get_template(name).render(values | more).encode()

    files = {name: render(name) for name in _FIXED_FILES}
    files |= {name: render(f"{name}.j2") for name in ("CMakeLists.txt", "export.h")}
    for kernel in kernels:
        files[f"kernels/kernel_{kernel.number}.asc"] = render("kernel.asc.j2", kernel=kernel)
    for check in checks:
        files[f"compile_checks/{check.name}.asc"] = render("check.asc.j2", code=check.code)
        files[f"compile_checks/{check.name}_twin.asc"] = render("check.asc.j2", code=check.twin)
    return files
