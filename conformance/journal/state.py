"""All that is known of a run. Each entry is written out as it arrives, so a kill loses nothing."""

import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import SupportsBytes

import msgspec
from msgspec.structs import replace

from ascert.conformance.diagnosis.causes import Diagnosis
from ascert.conformance.diagnosis.sampled import SampledDiagnosis
from ascert.conformance.journal.endings import KILLED
from ascert.conformance.journal.entries import (
    JOURNAL_VERSION,
    Confirmed,
    Ended,
    Entry,
    Fuzzed,
    Judged,
    Remeasured,
    Resumed,
    Sampled,
    Shrunk,
    Started,
    SweptInputs,
)
from ascert.conformance.journal.planned import Planned
from ascert.conformance.journal.search import Search
from ascert.conformance.journal.swept import Swept
from ascert.conformance.judging.session import Session, starting_readings
from ascert.conformance.programs.spool import Pieces, Spool, pieces_of
from ascert.conformance.results import Cause, Resumption, Scope
from ascert.devices.transport.link import Link
from ascert.spec.convert import decode_versioned
from ascert.spec.language import Note, UserError, note
from ascert.spec.loader import embedded_spec
from ascert.spec.protocol import differing_field
from ascert.spec.rulebook import Spec

MAX_LINE_BYTES = 1 << 30
_ENCODER = msgspec.json.Encoder()
_ENTRY = msgspec.json.Decoder(Entry)


class Journal:
    """Empty until `begin`. `write` takes each new line; without it nothing is stored."""

    started: Started
    plan: Planned
    spec: Spec

    def __init__(self, write: Callable[[bytes], None] | None = None) -> None:
        self.write = write
        self.is_open = False  # this process has begun or resumed the run
        self.judged: dict[str, Judged] = {}
        self._spool, self._replies = Spool(), dict[str, SupportsBytes]()  # their lines, by case id
        self.skipped_before: set[str] = set()  # cases that an earlier start did not run
        self.shown: dict[str, tuple[str, ...]] = {}  # the readings that the probes showed
        self.bins: set[str] = set()  # of coverage, that were hit
        # A bin is noted only under its first case, so losing one result casts doubt on the rest.
        self.bins_in_doubt = False
        self.shrunk: dict[tuple[str, ...], Shrunk] = {}  # by case id and terms
        self.diagnosis: Diagnosis | None = None  # of the results so far, once it is made
        self.samples: list[Sampled] = []
        self.sampled: SampledDiagnosis | None = None  # likewise, for a search
        self.sweeps: dict[str, Swept] = {}
        self.search = Search()
        self.resumptions: list[Resumption] = []
        self.ended: Ended | None = None
        self.seconds = self._earlier_seconds = 0.0

    @property
    def holds_a_run(self) -> bool:
        return hasattr(self, "started")

    def begin(self, started: Started, plan: Planned, spec: Spec) -> None:
        """If the journal holds a run already, this must be the same one, and carries it on."""
        if self.holds_a_run:
            if problem := _difference(self, started, plan):
                raise UserError("run.cannot-resume", problem)
            self.append(Resumed(started.origin, started.waivers))
        else:
            self.started, self.plan, self.spec = started, plan, spec
            if self.write:
                for piece in pieces_of(self.opening()):
                    self.write(piece)
        self.is_open = True

    def opening(self) -> Pieces:
        """The first two lines: with the replies, all that an audit needs."""
        return Pieces([_ENCODER.encode(self.started) + b"\n", *self.plan.line()])

    def replies(self, ids: Iterable[str] | None = None) -> Pieces:
        """The hello, and the replies to these cases: by default, all in the plan's order."""
        ids = self.plan.in_order().ids if ids is None else ids
        hello = f"{self.started.hello_line}\n".encode()
        return Pieces([hello, *(self._replies[key] for key in ids if key in self.judged)])

    def append(self, entry: Entry) -> None:
        entry.seconds = self.seconds if isinstance(entry, Resumed) else round(self.elapsed(), 2)
        if self.write:
            self.write(_ENCODER.encode(entry) + b"\n")
        self._take_in(entry)

    def elapsed(self) -> float:
        """Seconds of work so far, without the wait before a run was resumed."""
        return self._earlier_seconds + time.time() - self.started.origin.started.timestamp()

    @property
    def starting_readings(self) -> dict[str, tuple[str, ...]]:
        return starting_readings(self.spec, self.started.hello, self.started.scope)

    @property
    def readings(self) -> dict[str, tuple[str, ...]]:
        """Those that the device may still be taking."""
        return self.starting_readings | self.shown

    @property
    def ended_early(self) -> Note | None:
        return self.ended.reason if self.ended else KILLED

    def session(self) -> Session:
        """For judging samples. It has the device's hello and readings, and no device."""
        link = Link()
        link.hello = self.started.hello
        return Session(link, self.spec, self.readings)

    def shrunk_example(self, cause: Cause) -> Shrunk | None:
        """An earlier release shrank a case's first failure, with no condition."""
        found = self.shrunk.get((cause.example, *cause.terms)) or self.shrunk.get((cause.example,))
        return found if found and found.failure.rules[0] == cause.rule else None

    def _take_in(self, entry: Entry) -> None:
        self.seconds = entry.seconds
        if not isinstance(entry, Shrunk):
            self.diagnosis = self.sampled = None
        match entry:
            case Judged():
                if entry.readings:
                    self._settle(entry.result.rule, entry.readings)
                lines = "".join([f"{line}\n" for line in entry.replies])
                self._replies[entry.result.id] = self._spool.keep(lines.encode())
                self.judged[entry.result.id] = replace(entry, replies=[], bins=[])
                self.bins.update(entry.bins)
            case Remeasured():
                self.bins_in_doubt = entry.bins is None
                if entry.bins is not None:
                    self.bins = set(entry.bins)
            case Shrunk():
                self.shrunk[entry.case.id, *entry.terms] = entry
            case Sampled():
                self.samples.append(entry)
            case SweptInputs():
                self.sweeps[entry.id] = self.sweeps.get(entry.id, Swept()).then(entry.swept)
            case Fuzzed():
                self.search.count(entry)
                self.bins.update(entry.bins)
            case Confirmed():
                self.search.confirm(entry)
            case Ended():
                self.ended = entry
            case Resumed():
                self._resume(entry)

    def _settle(self, point: str, readings: tuple[str, ...]) -> None:
        """A probe that was skipped at first may run on resuming. What was judged while its point
        was open could take any reading, so it is judged again."""
        self.shown[point] = readings
        if self.resumptions:
            self.sweeps = {key: swept for key, swept in self.sweeps.items() if swept.failure}
            kept = {
                key: judged
                for key, judged in self.judged.items()
                if key.startswith("probe/") or point not in judged.result.rules
            }
            self.bins_in_doubt |= len(kept) < len(self.judged)
            self.judged = kept

    def _resume(self, entry: Resumed) -> None:
        """What the device skipped is tried again, since the reason may have passed."""
        self.skipped_before |= {k for k, j in self.judged.items() if j.result.status == "not-run"}
        self.judged = {k: j for k, j in self.judged.items() if j.result.status != "not-run"}
        for key, swept in self.sweeps.items():
            if swept.status == "not-run":
                self.sweeps[key] = Swept(answered=swept.answered, unjudged=swept.unjudged)
        kept = len(self.judged)
        if self.started.kind == "fuzz":
            kept = self.search.programs
        elif self.started.kind == "sweep":
            kept = sum(swept.judged for swept in self.sweeps.values())
        origin = self.started.origin
        started = origin.started.isoformat(timespec="seconds")
        self.resumptions.append(Resumption(started, origin.target, kept))
        self.started = replace(self.started, origin=entry.origin, waivers=entry.waivers)
        self.ended, self._earlier_seconds = None, entry.seconds


def read_journal(lines: Iterable[bytes], path: Path) -> Journal | None:
    """From whole lines. None if the run was killed before it had written its plan."""
    lines, journal = iter(lines), Journal()
    started, plan = read_started(lines, path), next(lines, None)
    if started is None or plan is None:
        return None
    number = 2
    try:
        journal.started, journal.plan = started, Planned.from_line(plan)
        journal.spec = embedded_spec(started.spec, path)
        for line in lines:
            number += 1
            journal._take_in(_ENTRY.decode(line))
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise UserError("run.bad-journal", path=path, line=number) from None
    return journal


def read_started(lines: Iterator[bytes], path: Path) -> Started | None:
    line, version = next(lines, None), ("journal_version", JOURNAL_VERSION)
    return (
        decode_versioned(line, Started, path, version, "run.bad-journal", line=1) if line else None
    )


def scope_difference(old: Scope, new: Scope) -> str | None:
    """The option that differs. The order of patterns does not count, nor what the hello adds."""

    def as_typed(scope: Scope) -> Scope:
        only, exclude = (tuple(sorted(set(each))) for each in (scope.only, scope.exclude))
        return replace(scope, only=only, exclude=exclude, extensions=(), declared=None)

    name = differing_field(as_typed(old), as_typed(new))
    return name and ("--reading" if name == "pinned" else f"--{name}")


def _difference(journal: Journal, new: Started, plan: Planned) -> Note | None:
    old = journal.started
    if not old.resumable or old.kind != new.kind:
        return note("run.resume-kind")
    if (old.ascert_version, old.suite_version) != (new.ascert_version, new.suite_version):
        return note("run.resume-release", version=old.ascert_version)
    if option := scope_difference(old.scope, new.scope):
        return note("run.resume-option", option=option)
    if old.seed != new.seed:
        return note("run.resume-option", option="--seed")
    if old.spec != new.spec:
        return note("run.resume-rules")
    if name := differing_field(old.hello, new.hello):
        return note("run.resume-hello", name=name)
    if journal.plan.digest != plan.digest:
        return note("run.resume-release", version=old.ascert_version)
    return None
