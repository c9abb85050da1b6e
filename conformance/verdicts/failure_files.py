"""The programs in a run's `failures/` folder, which `ascert replay` runs."""

import re
from collections.abc import Sequence

import msgspec

from ascert.conformance.diagnosis.focus import Focus
from ascert.conformance.programs.case import Case
from ascert.conformance.results import Failure
from ascert.spec.program import PROGRAM_VERSION, ProgramFile

MAX_FAILURE_FILES = 200


def add_failure_file(
    files: dict[str, bytes], case: Case, failure: Failure, rule: str = "", terms: Sequence[str] = ()
) -> str:
    """One step a line. Returns its path within the run's folder."""
    head = {"program_version": PROGRAM_VERSION, "id": case.id, "rule": rule or failure.rules[0]}
    head |= {"condition": terms} if terms else {}
    program = msgspec.to_builtins(ProgramFile(case.steps, case.before, case.twin, case.power_on))
    lines = []
    for key, value in (head | program | {"failure": failure}).items():
        text = msgspec.json.encode(value)
        if isinstance(value, list):
            text = b"[\n    " + b",\n    ".join(map(msgspec.json.encode, value)) + b"\n  ]"
        lines.append(b'  "%s": %s' % (key.encode(), text))
    stem = "failures/" + re.sub(r"[^\w.+-]+", "-", case.id.removesuffix(".json"))
    name, number = f"{stem}.json", 0
    while name in files:
        number += 1
        name = f"{stem}-{number}.json"
    files[name] = b"{\n" + b",\n".join(lines) + b"\n}\n"
    return name


class _Head(msgspec.Struct):
    rule: str = ""
    condition: tuple[str, ...] = ()


def focus_of(document: object) -> Focus | None:
    """The failure that a file was written for. Other programs may use these keys as they like."""
    try:
        head = msgspec.convert(document, _Head)
    except msgspec.ValidationError:
        return None
    return Focus(head.rule, head.condition) if head.rule else None
