"""The lines of a journal. Each is one JSON object, and its `entry` says which of these it is."""

from datetime import datetime
from typing import Literal

import msgspec

from ascert.conformance.journal.swept import Swept
from ascert.conformance.judging.samples import Sample
from ascert.conformance.programs.case import Case
from ascert.conformance.results import CaseResult, Failure, RunKind, Scope, Skips, Waiver
from ascert.spec import steps as st
from ascert.spec.language import Note
from ascert.spec.protocol import Hello
from ascert.spec.schema import SpecDocument

JOURNAL_VERSION = 1

# Fuzzed programs that fail with the same signature very likely have the same cause.
Signature = tuple[str, ...]
# A campaign's programs come from earlier findings, the corpus, Hypothesis, and then by number.
Stage = Literal["earlier", "corpus", "drawn", "numbered"]


class Origin(msgspec.Struct, frozen=True):
    """How and when a run was asked for."""

    target: str = ""
    command: str = ""
    started: datetime = msgspec.field(default_factory=lambda: datetime.now().astimezone())


class _Entry(msgspec.Struct, kw_only=True, omit_defaults=True, tag_field="entry"):
    seconds: float = 0  # how long the run had taken when this was written


class Started(_Entry, kw_only=True, tag="started"):
    """The first line. A merged or verified run has no device, so it is not `resumable`."""

    journal_version: int
    kind: RunKind
    ascert_version: str
    suite_version: str
    origin: Origin
    scope: Scope
    hello: Hello
    hello_line: str
    waivers: list[Waiver] = []
    seed: int | None = None
    resumable: bool = True
    amended_rules: list[str] = []
    bin_totals: dict[str, int] = {}  # by rule; empty if the run measures no coverage
    spec: SpecDocument


class Resumed(_Entry, tag="resumed"):
    origin: Origin
    waivers: list[Waiver] = []


class Judged(_Entry, tag="judged"):
    """A fixed case, with the device's replies as they came. A `Journal` moves those to its spool.

    `readings` are those that a probe showed. `previous` ran just before a failing case, and is
    kept in case the fault is state that leaks from one program to the next.
    """

    result: CaseResult
    replies: list[str] = []
    readings: tuple[str, ...] = ()
    previous: list[st.Step] = []
    bins: list[str] = []  # those that it was the first on its worker to hit


class Remeasured(_Entry, tag="remeasured"):
    """These replace the bins so far. None says that those are in doubt until the next such line."""

    bins: list[str] | None = None


class Shrunk(_Entry, tag="shrunk"):
    """A smaller program that fails as the case did. `unstable` if it did not fail again."""

    case: Case
    failure: Failure
    unstable: bool = False
    terms: tuple[str, ...] = ()  # the condition that it still meets
    samples: list[Sample] = []  # in a search: the case with its answer, and passes near it


class Sampled(_Entry, tag="sampled"):
    """A program that a search keeps for diagnosis. Those of one `kind` are alike."""

    kind: str
    sample: Sample


class SweptInputs(_Entry, tag="swept"):
    """The next inputs of a sweep."""

    id: str
    swept: Swept


class Finding(msgspec.Struct, frozen=True):
    """A fuzzed program that failed, before it is confirmed and shrunk."""

    case: Case
    result: CaseResult
    previous: list[st.Step]
    signature: Signature


class Fuzzed(_Entry, tag="fuzzed"):
    """The programs `first` up to `past` of a stage. They are counted, and not kept here."""

    stage: Stage
    first: int = 0
    past: int = 0
    programs: int = 0
    steps: int = 0
    skips: list[Skips] = []
    less_favoured: set[tuple[str, str]] = set()
    finding: Finding | None = None
    bins: list[str] = []  # those that the campaign had not hit before


class Confirmed(_Entry, tag="confirmed"):
    """What became of the latest finding when it was run again."""

    shrunk: Shrunk
    signature: Signature


class Ended(_Entry, tag="ended"):
    """`reason` is None if the work was done."""

    reason: Note | None = None


Entry = Resumed | Judged | Remeasured | Shrunk | Sampled | SweptInputs | Fuzzed | Confirmed | Ended
