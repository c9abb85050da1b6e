"""A case: a program with a name. Fixed, fuzzed and replayed programs all take this form."""

import hashlib

import msgspec

from ascert.conformance.results import Tier
from ascert.spec import steps as st
from ascert.spec.program import ProgramFile


class Case(msgspec.Struct, frozen=True):
    """`rule` is what it aims at; whether it is valid is never its own claim.

    `tier` is the smallest tier that has it. A case whose rule is an open point and whose id
    begins with `probe/` tells that point's readings apart. `ProgramFile` explains the rest.
    """

    id: str
    rule: str
    steps: list[st.Step]
    tier: Tier = "standard"
    twin: list[st.Step] = []
    before: list[st.Step] = []
    power_on: bool = False

    @property
    def is_probe(self) -> bool:
        return is_probe(self.id)

    @classmethod
    def from_file(cls, case_id: str, file: ProgramFile) -> "Case":
        return cls(
            case_id, "", file.steps, twin=file.twin, before=file.before, power_on=file.power_on
        )

    def run_id(self, steps: st.Program) -> str:
        """The id on the wire. It names the program, so a reply to another cannot stand in."""
        return f"{self.id}@{hashlib.sha256(msgspec.json.encode(steps)).hexdigest()[:10]}"


def is_probe(case_id: str) -> bool:
    return case_id.startswith("probe/")
