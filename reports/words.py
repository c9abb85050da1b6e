"""The phrases and tables that every rendering of a report shares."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from ascert.conformance.results import (
    MIXED_EDITIONS,
    STATUSES,
    CaseResult,
    Cause,
    Failure,
    Qualifier,
    Report,
    Status,
    Verdict,
    qualifiers_of,
)
from ascert.reports.document import Cell, clip
from ascert.spec.language import Language, printable, say
from ascert.spec.schema import OpenPoint

_SHOWN_RESUMPTIONS = 5


class Words:
    """A report in one language. Everything returned is plain text, free of control characters."""

    def __init__(self, report: Report, lang: Language) -> None:
        self.report, self.lang = report, lang
        self.rules = {rule.id: rule for rule in report.spec.rules}

    def __call__(self, key: str, /, **values: object) -> str:
        return printable(say(f"summary.{key}", self.lang, **values))

    def phrase(self, key: str, /, **values: object) -> str:
        """A message that only the documents use."""
        return printable(say(f"report.{key}", self.lang, **values))

    def badge(self, family: str, name: str) -> Cell:
        """`family` is `status`, `waiver` or `standing`."""
        return Cell(self(f"{family}-{name}"), f"badge {name}")

    def verdict(self, verdict: Verdict, qualifiers: Sequence[Qualifier] | None = None) -> str:
        """With its qualifiers, by default the report's. A verdict is never shown without them."""
        found = qualifiers_of(self.report) if qualifiers is None else qualifiers
        return self._qualified(self(f"verdict-{verdict}"), found)

    def verdict_badge(
        self, verdict: Verdict, qualifiers: Sequence[Qualifier] | None = None
    ) -> Cell:
        """Only a full pass is green. Only the fixed suite can call a device conformant."""
        found = qualifiers_of(self.report) if qualifiers is None else qualifiers
        text, style = self(f"verdict-{verdict}"), str(verdict)
        if verdict == "conformant" and found:
            style = "qualified"
        if verdict == "conformant" and self.report.kind != "certify":
            text = self("verdict-nothing-found")
        return Cell(self._qualified(text, found), f"badge {style}")

    def _qualified(self, verdict: str, qualifiers: Sequence[Qualifier]) -> str:
        listed = self("comma").join(self(f"qualifier-{name}") for name in qualifiers)
        return self("qualified", verdict=verdict, qualifiers=listed) if listed else verdict

    def edition(self) -> str | None:
        """Which edition of the vendor's pages the device follows; None if the rules know none."""
        report = self.report
        editions = {edition.id: edition for edition in report.spec.editions}
        if not editions:
            return None
        if edition := editions.get(report.edition or ""):
            name = edition.zh if self.lang == "zh" else edition.en
            return clip(self("edition-followed", id=edition.id, name=name))
        if report.edition != MIXED_EDITIONS:
            return self("edition-unknown")
        points = {point for edition in editions.values() for point in edition.readings}
        taken = {r.point: r.taken for r in report.readings if r.taken and r.point in points}
        return clip(self("edition-mixed", readings=_listed(taken)))

    @cached_property
    def cases(self) -> dict[str, CaseResult]:
        return {case.id: case for case in self.report.cases}

    def status_of(self, cause: Cause) -> Status:
        example = self.cases.get(cause.example)
        return example.status if example else "fail"

    def statement(self, rule_id: str) -> str:
        rule = self.rules.get(rule_id)
        return printable(rule.statement(self.lang)) if rule else ""

    def device(self) -> str:
        hello = self.report.device
        return clip(" ".join(f"{hello.name} {hello.version} ({hello.product})".split()), 200)

    def scope(self) -> str:
        report, scope = self.report, self.report.scope
        parts = [self(f"kind-{report.kind}")]
        if report.kind == "certify":
            level = self(f"level-{scope.level}")
            parts = [self("scope-suite", level=level, tier=scope.tier, profile=scope.profile)]
        parts += [self("scope-only", patterns=" ".join(scope.only))] * bool(scope.only)
        if scope.shard:
            parts.append(self("scope-shard", index=scope.shard[0], count=scope.shard[1]))
        if report.effort and report.kind in ("fuzz", "sweep"):
            effort = report.effort
            counts = {name: getattr(effort, name) for name in effort.__struct_fields__}
            parts.append(self(f"effort-{report.kind}", **counts))
        return self("separator").join(parts)

    def versions(self) -> str:
        report = self.report
        suite, spec, ascert = report.suite_version, report.spec.version, report.ascert_version
        return self.phrase("version-list", suite=suite, spec=spec, ascert=ascert)

    def caveats(self) -> list[str]:
        """Why this verdict is less than a full certificate. It stands wherever the verdict does."""
        report, hello = self.report, self.report.device
        waived = sum(case.status == "waived" for case in report.cases)
        unobserved = sum(case.unobserved for case in report.cases)
        stale = sum(result.state not in ("used", "out-of-scope") for result in report.waivers)
        pinned = _listed(report.scope.pinned)
        unconfirmed = _listed({r.point: r.readings[0] for r in report.readings if r.unconfirmed})
        candidates = [
            (report.target in ("simple", "model"), self("bundled", target=report.target)),
            (report.kind != "certify", self("not-the-suite")),
            (report.kind == "certify" and report.scope.narrowed, self("narrowed")),
            (waived, self("waived-count", count=waived)),
            (stale, self("stale-count", count=stale)),
            (report.amended_rules, self("amended", rules=", ".join(report.amended_rules))),
            (pinned, self("pinned", readings=pinned)),
            (report.scope.edition, self("pinned-edition", edition=report.scope.edition)),
            (unconfirmed, self("unconfirmed", readings=unconfirmed)),
            (unobserved, self("unobserved", count=unobserved)),
            (unknown := hello.unknown_names(), self("unknown-names", names=", ".join(unknown))),
            (hello.emulated, self("emulated", text=hello.emulated)),
            (hello.build, self("build", text=hello.build)),
        ]
        endings = [report.ended_early]
        if report.kind == "fuzz":
            endings += [case.reason for case in report.cases]
        ended = dict.fromkeys(ending.in_(self.lang) for ending in endings if ending)
        resumed = [
            self(f"resumed-{report.kind}", kept=r.kept, started=r.started, target=r.target)
            for r in report.resumed[-_SHOWN_RESUMPTIONS:]
        ]
        applying = [text for applies, text in candidates if applies]
        return [clip(text) for text in (*ended, *resumed, *applying, *self._less_favoured())]

    def _less_favoured(self) -> Iterator[str]:
        """Such a reading is allowed, but may be a bug that happens to look like one."""
        for result in self.report.readings:
            point = self.rules.get(result.point)
            reading = (
                point.readings.get(result.taken or "") if isinstance(point, OpenPoint) else None
            )
            if point and reading and reading.less_favoured:
                yield self(
                    "less-favoured",
                    reading=f"{point.id}={result.taken}",
                    question=point.statement(self.lang),
                    answer=reading.zh if self.lang == "zh" else reading.en,
                )

    def status_headers(self) -> list[str]:
        return [self(f"status-{status}") for status in STATUSES]

    def by_area(self, depth: int = 1) -> list[list[str | int]]:
        """A row of status counts for each area, and their total."""
        areas: dict[str, list[CaseResult]] = {}
        for case in self.report.cases:
            areas.setdefault(area_of(case, depth), []).append(case)
        if len(areas) > 1:
            areas[self("total")] = self.report.cases
        return [[area, *status_counts(cases)] for area, cases in areas.items()]

    def not_run(self) -> list[tuple[str, int]]:
        """Each reason for not running a case or a fuzzed program, with how many it kept back."""
        if self.report.kind == "fuzz":
            return [(clip(s.reason.in_(self.lang)), s.count) for s in self.report.skips]
        reasons = (case.reason for case in self.report.cases if case.reason)
        return Counter(clip(reason.in_(self.lang)) for reason in reasons).most_common()

    def failure_rows(self, failure: Failure, rule: str) -> list[tuple[str, str]]:
        """Labelled lines that describe a failure; a value may hold newlines."""
        fields = [(self.rules.get(key), code) for key, code in failure.ctrl.items()]
        rows = {
            "rule": f"{rule}  {self.statement(rule)}",
            "problem": failure.problem.in_(self.lang),
            "call": "\n".join(failure.calls),
            "at": failure.at and failure.at.in_(self.lang),
            "input": failure.input,
            "expected": failure.expected and failure.expected.in_(self.lang),
            "actual": failure.actual and failure.actual.in_(self.lang),
            "ctrl": ", ".join(f"{getattr(field, 'label', '?')} = {code}" for field, code in fields),
            "log": failure.log.rstrip(),
        }
        return [(self(f"row-{key}"), clip(value)) for key, value in rows.items() if value]

    def cause_rows(self, cause: Cause) -> list[tuple[str, str]]:
        rows = self.failure_rows(cause.failure, cause.rule)
        if len(cause.cases) > 1:
            rows.append((self("row-also"), self("also", count=len(cause.cases) - 1)))
        return rows + [(self("row-note"), self("unstable"))] * cause.unstable


def _listed(readings: Mapping[str, str]) -> str:
    return ", ".join(f"{point}={reading}" for point, reading in readings.items())


def status_counts(cases: Iterable[CaseResult]) -> list[int]:
    counts = Counter(case.status for case in cases)
    return [counts[status] for status in STATUSES]


def area_of(case: CaseResult, depth: int = 1) -> str:
    """The first `depth` parts of its id."""
    return "/".join(case.id.split("/")[:depth])
