"""A case: a program with a name. Fixed, fuzzed and replayed programs all take this form."""

import hashlib

import msgspec

from ascert.conformance.results import Tier
from ascert.spec import steps as st
from ascert.spec.program import ProgramFile


class Case(msgspec.Struct, frozen=True):
    """`rule` is the rule that it aims at. Only the model says whether its steps are valid.

    `tier` is the smallest tier that has it. A probe has an open point as its rule and an id that
    begins with `probe/`. `ProgramFile` explains the other fields.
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
        """The id on the wire. It holds a digest of the steps, so a stale reply cannot match it."""
        return f"{self.id}@{hashlib.sha256(msgspec.json.encode(steps)).hexdigest()[:10]}"


def is_probe(case_id: str) -> bool:
    return case_id.startswith("probe/")
