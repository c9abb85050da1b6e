"""The programs in a run's `failures/` folder, which `ascert replay` runs."""

import re

import msgspec

from ascert.conformance.programs.case import Case
from ascert.conformance.results import Failure
from ascert.spec.program import PROGRAM_VERSION, ProgramFile

MAX_FAILURE_FILES = 200


def add_failure_file(files: dict[str, bytes], case: Case, failure: Failure, rule: str = "") -> str:
    """One step a line. Returns its path within the run's folder."""
    head = {"program_version": PROGRAM_VERSION, "id": case.id, "rule": rule or failure.rules[0]}
    program = msgspec.to_builtins(ProgramFile(case.steps, case.before, case.twin, case.power_on))
    lines = []
    for key, value in (head | program | {"failure": failure}).items():
        text = msgspec.json.encode(value)
        if isinstance(value, list):
            text = b"[\n    " + b",\n    ".join(map(msgspec.json.encode, value)) + b"\n  ]"
        lines.append(b'  "%s": %s' % (key.encode(), text))
    stem = "failures/" + re.sub(r"[^\w.+-]+", "-", case.id)
    name, number = f"{stem}.json", 0
    while name in files:
        number += 1
        name = f"{stem}-{number}.json"
    files[name] = b"{\n" + b",\n".join(lines) + b"\n}\n"
    return name
