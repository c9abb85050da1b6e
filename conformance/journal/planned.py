"""The second line of a journal: every fixed program, and the open points that bear on them."""

from dataclasses import dataclass

import msgspec

from ascert.conformance.programs.case import Case
from ascert.conformance.programs.case_list import CaseList, decode_case
from ascert.conformance.programs.spool import Pieces


class _Line(msgspec.Struct, omit_defaults=True, tag_field="entry", tag="planned"):
    probes: list[Case]
    cases: list[msgspec.Raw]
    points: list[str]
    digest: str
    inputs: dict[str, tuple[int, int]] = {}


@dataclass(frozen=True)
class Planned:
    probes: list[Case]
    cases: CaseList
    points: list[str]
    digest: str
    inputs: dict[str, tuple[int, int]]  # the first and past the last, of a sweep that is split

    @classmethod
    def from_line(cls, text: bytes) -> "Planned":
        line = msgspec.json.decode(text, type=_Line)
        cases = CaseList.of(map(decode_case, line.cases))
        return cls(line.probes, cases, line.points, line.digest, line.inputs)

    def line(self) -> Pieces:
        """It can take over 100 MB, so the cases stay in their spool."""
        place = msgspec.Raw(b"\n")  # JSON as msgspec writes it has no other line break
        outline = _Line(self.probes, [place], self.points, self.digest, self.inputs)
        before, _, after = msgspec.json.encode(outline).partition(b"\n")
        listed = [piece for case in self.cases.encoded.values() for piece in (b",", case)]
        return Pieces([before, *listed[1:], after + b"\n"])

    def in_order(self) -> CaseList:
        return self.cases.after_probes(self.probes)
