"""What a run found: the content of `report.json`. It holds ids and values, never prose."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import msgspec

from ascert.spec.convert import decode_versioned
from ascert.spec.files import read_utf8
from ascert.spec.language import Note, note
from ascert.spec.protocol import Hello
from ascert.spec.schema import Grade, SpecDocument

REPORT_VERSION = 1
MAX_REPORT_BYTES = 256 << 20
MAX_SKIP_REASONS = 200
MIXED_EDITIONS = "mixed"

Level = Literal["functional", "diagnostic"]
Tier = Literal["smoke", "standard", "full"]
Profile = Literal["full", "loop", "ctrl", "cast", "silicon"]
Status = Literal["pass", "fail", "crash", "timeout", "not-run", "waived"]
Verdict = Literal["conformant", "nonconformant", "incomplete"]
RunKind = Literal["certify", "fuzz", "sweep", "replay"]
Qualifier = Literal["narrowed", "waived", "amended"]
ExtensionState = Literal[
    "certified", "passed", "waived", "failed", "incomplete", "untested", "missing", "not-offered"
]
Unit = Literal["elements", "blocks", "fields", "calls", "programs", "results"]

LEVELS: tuple[Level, ...] = ("functional", "diagnostic")
TIERS: tuple[Tier, ...] = ("smoke", "standard", "full")
STATUSES: tuple[Status, ...] = ("pass", "fail", "crash", "timeout", "not-run", "waived")
FAILING: tuple[Status, ...] = ("fail", "crash", "timeout")
EXIT_CODES: dict[Verdict, int] = {"conformant": 0, "nonconformant": 1, "incomplete": 3}


class _Record(msgspec.Struct, frozen=True, omit_defaults=True):
    pass


class Blocks(_Record, frozen=True):
    """Blocks of `length` bytes; `dims` holds (count, stride) for loop2, loop1 and the blocks."""

    memory: str
    addr: int
    length: int
    dims: tuple[tuple[int, int], ...] = ()


class CopyLayout(_Record, frozen=True):
    """A copy for drawing. A destination block holds `data_length` bytes at `left`, and fill."""

    source: Blocks | None
    destination: Blocks
    left: int
    data_length: int
    wrong: list[tuple[int, int]]  # (address, size) of the first few runs of wrong bytes


class Register(_Record, frozen=True):
    """CTRL for drawing, each value in the register's own bit positions."""

    read: int
    expected: int
    actual: int
    wrong: int


class Failure(_Record, frozen=True):
    """`rules` could each be the one that was broken; the likeliest is first."""

    problem: Note
    rules: list[str]
    step: int | None = None
    calls: list[str] = []
    at: Note | None = None
    input: str = ""
    expected: Note | None = None
    actual: Note | None = None
    element: int | None = None
    ctrl: dict[str, int] = {}  # the CTRL fields that decided the result, by rule id
    register: Register | None = None
    layout: CopyLayout | None = None
    log: str = ""
    refused: int | None = None  # which of `calls` the device refused, or should have


class SweptPart(_Record, frozen=True):
    """A run was given a sweep's inputs from `first` up to `past`, and judged so many of them."""

    first: int
    past: int
    judged: int = 0
    wrong: int = 0


class CaseResult(_Record, frozen=True):
    """`rule` is the one that the case aims at, and `rules` are all that decided its results."""

    id: str
    level: Level
    status: Status
    rule: str
    rules: list[str] = []
    grade: Grade = "page"
    reason: Note | None = None  # why it was not run
    failure: Failure | None = None
    unobserved: bool = False  # the device stopped at a refusal, so later steps were not seen
    file: str | None = None  # a program that shows the failure, relative to the report
    less_favoured: list[tuple[str, str]] = []  # such readings that it passed only under
    wrong_inputs: list[tuple[int, int]] = []  # in a sweep, the first and last of each range
    swept: SweptPart | None = None


class Condition(_Record, frozen=True):
    """Of the `total` examined units in which all of `terms` hold, so many were `wrong`."""

    terms: list[str]  # each is `feature=value`
    unit: Unit
    wrong: int
    total: int


class Cause(_Record, frozen=True):
    """The failing cases that one bug explains, with the smallest example of it.

    A case may be listed under several. The example meets the first of `conditions`.
    """

    rule: str
    cases: list[str]
    example: str
    failure: Failure
    file: str | None = None
    unstable: bool = False  # it did not fail again when it was run a second time
    conditions: list[Condition] = []
    as_if: Note | None = None  # a change to the model that gives the device's answers
    # Outside the conditions all was right, or all but what meets another cause's; None if unknown.
    elsewhere: Literal["right", "other-causes"] | None = None

    @property
    def terms(self) -> tuple[str, ...]:
        """Those that the example meets."""
        return tuple(self.conditions[0].terms) if self.conditions else ()


class PointResult(_Record, frozen=True):
    """`readings` are those that the device may still be taking; one, once it is `probed`."""

    point: str
    state: Literal["probed", "pinned", "open", "declared"]  # the last by an extension in the hello
    readings: list[str]
    unconfirmed: bool = False  # the reading was required, but no probe showed it

    @property
    def taken(self) -> str | None:
        """The reading that the device was seen to take."""
        is_seen = self.state in ("probed", "pinned") and not self.unconfirmed
        return self.readings[0] if is_seen else None


class Waiver(_Record, frozen=True, forbid_unknown_fields=True):
    """Excuses the failures of the cases, or under the rules, that a pattern matches."""

    reason: str
    case: str | None = None
    rule: str | None = None
    expires: str | None = None  # the last day on which it holds, as YYYY-MM-DD


WaiverState = Literal["used", "out-of-scope", "expired", "matches-nothing", "now-passes"]
STALE: tuple[WaiverState, ...] = ("expired", "matches-nothing", "now-passes")


class WaiverResult(_Record, frozen=True):
    waiver: Waiver
    state: WaiverState
    cases: list[str] = []


class Scope(_Record, frozen=True, omit_defaults=False):
    level: Level = "diagnostic"
    tier: Tier = "standard"
    profile: Profile = "full"
    only: tuple[str, ...] = ()
    shard: tuple[int, int] | None = None  # I of N, counted from 1
    pinned: dict[str, str] = {}  # readings required one by one
    edition: str | None = None  # and those of this edition
    extensions: tuple[str, ...] = ()  # those in scope: listed by the hello, or required
    require: tuple[str, ...] = ()  # the extensions that the certifier requires
    exclude: tuple[str, ...] = ()
    declared: Hello | None = None  # the hello that `uses:undeclared` stands for, if it is excluded

    @property
    def is_part(self) -> bool:
        return bool(self.only or self.exclude or self.shard)

    @property
    def narrowed(self) -> bool:
        whole = self.level == "diagnostic" and self.tier != "smoke" and self.profile == "full"
        return not whole or self.is_part


class Effort(_Record, frozen=True):
    """How much a fuzz campaign or a sweep judged."""

    programs: int = 0
    steps: int = 0
    inputs: int = 0
    seed: int | None = None
    bins_hit: int = 0  # only 0.1.0 set these two, to the bins that it aimed at
    bins: int = 0


class BinCount(_Record, frozen=True):
    hit: int
    total: int


class Coverage(_Record, frozen=True):
    """How many of the reachable bins were hit, in all and under each rule that has any."""

    hit: int
    total: int
    rules: dict[str, BinCount]
    file: str | None = None  # the names of those that were hit, relative to the report


class Skips(_Record, frozen=True):
    """So many cases or programs were not run for this reason."""

    reason: Note
    count: int


class Resumption(_Record, frozen=True):
    """An earlier start of a resumed run. `kept` counts the cases, programs or inputs judged by
    the time that it was resumed."""

    started: str
    target: str
    kept: int


class Report(_Record, frozen=True, kw_only=True, omit_defaults=False):
    """It carries its own rules, so that it can be rendered under any later spec."""

    report_version: int = REPORT_VERSION
    kind: RunKind = "certify"
    verdict: Verdict
    qualifiers: list[Qualifier] = []
    levels: dict[Level, Verdict]
    extensions: dict[str, ExtensionState] = {}
    device: Hello
    target: str
    scope: Scope
    ascert_version: str
    suite_version: str
    amended_rules: list[str] = []  # changed by --spec
    command: str = ""
    folder: str = ""  # where it was written; the names of files are relative to it
    device_options: list[str] = []  # those that reach the device again, from any folder
    started: str = ""
    seconds: float = 0
    ended_early: Note | None = None
    resumed: list[Resumption] = []
    skips: list[Skips] = []
    digests: dict[str, str] = {}  # SHA-256 of spec, cases, waivers, replies and bins
    effort: Effort | None = None
    coverage: Coverage | None = None
    readings: list[PointResult] = []
    edition: str | None = None  # the one that the device follows, or `mixed`; None if not known
    waivers: list[WaiverResult] = []
    causes: list[Cause] = []
    cases: list[CaseResult]
    spec: SpecDocument


def verdict_of(cases: Iterable[CaseResult], waivers: Iterable[WaiverResult] = ()) -> Verdict:
    statuses = {case.status for case in cases}
    if statuses.intersection(FAILING) or any(waiver.state in STALE for waiver in waivers):
        return "nonconformant"
    return "incomplete" if "not-run" in statuses or not statuses else "conformant"


def qualifiers_of(report: Report) -> list[Qualifier]:
    """What makes its verdict less than a full certificate."""
    scope = report.scope
    applies: dict[Qualifier, bool] = {
        "narrowed": scope.narrowed if report.kind == "certify" else scope.is_part,
        "waived": any(case.status == "waived" for case in report.cases),
        "amended": bool(report.amended_rules),
    }
    return [qualifier for qualifier, holds in applies.items() if holds]


def count_skips(skips: Iterable[Skips]) -> list[Skips]:
    """Commonest first. A device that words each reason anew must not fill the memory."""
    counted: dict[bytes, Skips] = {}
    for each in skips:
        reason, key = each.reason, msgspec.json.encode(each.reason)
        if key not in counted and len(counted) >= MAX_SKIP_REASONS:
            reason = note("run.other-reasons")
            key = msgspec.json.encode(reason)
        counted[key] = Skips(reason, each.count + (counted[key].count if key in counted else 0))
    return sorted(counted.values(), key=lambda each: -each.count)


def read_report(path: Path) -> Report:
    content, version = read_utf8(path, MAX_REPORT_BYTES), ("report_version", REPORT_VERSION)
    return decode_versioned(content, Report, path, version, "run.not-a-report")
