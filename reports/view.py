"""The phrases and tables that every rendering of a report shares."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import asdict

from ascert.conformance import results
from ascert.conformance.results import STATUSES, CaseResult, Cause, Failure, Qualifier, Verdict
from ascert.conformance.verdicts.extensions import CORE, cases_by_extension, extension_states
from ascert.reports.document import Cell, clip
from ascert.spec.language import Language, Note, message, printable
from ascert.spec.rulebook import Spec

_SHOWN_RESUMPTIONS = 5
_EXTENSION_STYLES: dict[results.ExtensionState, str] = {
    "certified": "conformant",
    "passed": "qualified",
    "waived": "qualified",
    "failed": "nonconformant",
    "incomplete": "incomplete",
    "missing": "incomplete",
    "untested": "untested",
    "not-offered": "untested",
}


class SpecView:
    """What can be said without a report, from the rules alone."""

    def __init__(self, spec: Spec, lang: Language, typeset: bool = False) -> None:
        """`typeset` is for HTML and Markdown; see `message`."""
        self.spec, self.lang, self.typeset = spec, lang, typeset

    def text(self, key: str, /, **values: object) -> str:
        return printable(message(f"summary.{key}", self.lang, self.typeset).format(**values))

    def said(self, note: Note) -> str:
        return note.in_(self.lang, self.typeset)

    def statement(self, rule_id: str) -> str:
        rule = self.spec.rules.get(rule_id)
        return printable(rule.statement(self.lang)) if rule else ""

    def failure_rows(self, failure: Failure, rule: str) -> list[tuple[str, str]]:
        """Labelled lines that describe a failure; a value may hold newlines."""
        fields = [(self.spec.fields.get(key), code) for key, code in failure.ctrl.items()]
        calls = list(failure.calls)
        if failure.refused in range(len(calls)):
            mark = "must-be-refused" if failure.problem.key == "judge.accepted" else "was-refused"
            calls[failure.refused or 0] += "  " + self.text(mark)
        rows = {
            "rule": f"{rule}  {self.statement(rule)}",
            "problem": self.said(failure.problem),
            "call": "\n".join(calls),
            "at": failure.at and self.said(failure.at),
            "input": failure.input,
            "expected": failure.expected and self.said(failure.expected),
            "actual": failure.actual and self.said(failure.actual),
            "ctrl": ", ".join(f"{getattr(field, 'label', '?')} = {code}" for field, code in fields),
            "log": failure.log.rstrip(),
        }
        return [(self.text(f"row-{key}"), clip(value)) for key, value in rows.items() if value]


class ReportView(SpecView):
    """A report in one language. Everything returned is plain text, free of control characters."""

    def __init__(self, report: results.Report, lang: Language, typeset: bool = False) -> None:
        super().__init__(Spec(report.spec), lang, typeset)
        self.report = report
        self.cases = {case.id: case for case in report.cases}
        # By case id: the rule blamed for its failure, and the reason for which it is waived.
        self.blamed = {key: cause.rule for cause in report.causes for key in cause.cases}
        self.excuses = {key: r.waiver.reason for r in report.waivers for key in r.cases}
        self.counts = Counter(case.status for case in report.cases)
        self.stale = [result for result in report.waivers if result.state in results.STALE]

    def phrase(self, key: str, /, **values: object) -> str:
        """A message that only the documents use."""
        return printable(message(f"report.{key}", self.lang, self.typeset).format(**values))

    def headers(self, table: str) -> list[str]:
        return self.phrase(f"{table}-headers").split("|")

    def badge(self, family: str, name: str) -> Cell:
        """`family` is `status`, `waiver` or `rule-state`."""
        return Cell(self.text(f"{family}-{name}"), f"badge {name}")

    def verdict(self, verdict: str, qualifiers: Sequence[Qualifier] | None = None) -> str:
        """With its qualifiers, by default the report's. A verdict is never shown without them."""
        found = results.qualifiers_of(self.report) if qualifiers is None else qualifiers
        name = self.text(f"verdict-{verdict}")
        listed = self.text("comma").join(self.text(f"qualifier-{each}") for each in found)
        return self.text("qualified", verdict=name, qualifiers=listed) if listed else name

    def verdict_badge(self, verdict: Verdict, found: Sequence[Qualifier] | None = None) -> Cell:
        """Only a full pass is green. Only the fixed suite can call a device conformant."""
        found = results.qualifiers_of(self.report) if found is None else found
        style = "qualified" if verdict == "conformant" and found else verdict
        is_search_pass = verdict == "conformant" and self.report.kind != "certify"
        text = self.verdict("nothing-found" if is_search_pass else verdict, found)
        return Cell(text, f"badge {style}")

    def edition(self) -> str | None:
        """Which edition of the vendor's pages the device follows; None if the rules know none."""
        report, editions = self.report, self.spec.editions
        if not editions:
            return None
        if found := editions.get(report.edition or ""):
            return clip(self.text("edition-followed", id=found.id, name=getattr(found, self.lang)))
        if report.edition != results.MIXED_EDITIONS:
            return self.text("edition-unknown")
        points = {point for edition in editions.values() for point in edition.readings}
        taken = {r.point: r.taken for r in report.readings if r.taken and r.point in points}
        return clip(self.text("edition-mixed", readings=listed_readings(taken)))

    def remark(self, case: CaseResult) -> str:
        """Why the case failed, was not run or is waived."""
        why = case.failure.problem if case.failure else case.reason
        return self.excuses.get(case.id) or (self.said(why) if why else "")

    def status_of(self, cause: Cause) -> results.Status:
        example = self.cases.get(cause.example)
        return example.status if example else "fail"

    def device(self) -> str:
        hello = self.report.device
        return clip(" ".join(f"{hello.name} {hello.version} ({hello.product})".split()), 200)

    def scope(self) -> str:
        report, scope = self.report, self.report.scope
        parts = [self.text(f"kind-{report.kind}")]
        if report.kind == "certify":
            level = self.text(f"level-{scope.level}")
            parts = [self.text("scope-suite", level=level, tier=scope.tier, profile=scope.profile)]
        if scope.extensions and report.kind != "replay":
            names = self.text("comma").join(scope.extensions)
            parts.append(self.text("scope-extensions", names=clip(names)))
        if scope.only:
            parts.append(self.text("scope-only", patterns=" ".join(scope.only)))
        if scope.exclude:
            parts.append(self.text("scope-exclude", patterns=" ".join(scope.exclude)))
        if scope.shard:
            parts.append(self.text("scope-shard", index=scope.shard[0], count=scope.shard[1]))
        if report.effort and report.kind in ("fuzz", "sweep"):
            parts.append(self.text(f"effort-{report.kind}", **asdict(report.effort)))
        return self.text("separator").join(parts)

    def core_verdict(self) -> Verdict | None:
        """Of the core's cases alone, if an extension's make the run's verdict worse."""
        report = self.report
        cases = cases_by_extension(report) if report.kind == "certify" else {}
        verdict = results.verdict_of(cases[CORE]) if CORE in cases else None
        return verdict if verdict != results.verdict_of(report.cases) else None

    def extension_badges(self) -> dict[str, Cell]:
        """A badge for each state that occurs, keyed by the names of the extensions in it."""
        by_state = defaultdict(list)
        for name, state in extension_states(self.report).items():
            by_state[state].append(name)
        return {
            self.text("comma").join(names): Cell(
                self.text(f"extension-{state}"), f"badge {_EXTENSION_STYLES[state]}"
            )
            for state, names in by_state.items()
        }

    def extensions(self) -> str:
        """On one line. Empty for a run that is not the fixed suite."""
        return self.text("separator").join(
            self.text("extensions-in-state", state=badge.text, names=names)
            for names, badge in self.extension_badges().items()
        )

    def versions(self) -> str:
        report = self.report
        suite, spec, ascert = report.suite_version, report.spec.version, report.ascert_version
        return self.phrase("version-list", suite=suite, spec=spec, ascert=ascert)

    def caveats(self, with_setup: bool = True) -> list[str]:
        """Why this verdict is less than a full certificate.

        Show these wherever the verdict is shown.
        """
        report, hello = self.report, self.report.device
        waived, stale = self.counts["waived"], len(self.stale)
        unobserved = sum(case.unobserved for case in report.cases)
        pinned = listed_readings(report.scope.pinned)
        unconfirmed = {r.point: r.readings[0] for r in report.readings if r.unconfirmed}
        unknown = ", ".join(hello.unknown_names())
        fixed_ctrl = f"0x{(hello.fixedCtrl or 0) % (1 << 64):016X}"
        candidates = [
            (report.target in ("simple", "model"), self.text("bundled", target=report.target)),
            (report.kind != "certify", self.text("not-the-suite")),
            (report.kind == "certify" and report.scope.narrowed, self.text("narrowed")),
            (report.scope.declared, self.text("undeclared")),
            (hello.fixedCtrl is not None, self.text("fixed-ctrl", value=fixed_ctrl)),
            (waived, self.text("waived-count", count=waived)),
            (stale, self.text("stale-count", count=stale)),
            (report.amended_rules, self.text("amended", rules=", ".join(report.amended_rules))),
            (pinned, self.text("pinned", readings=pinned)),
            (report.scope.edition, self.text("pinned-edition", edition=report.scope.edition)),
            (unconfirmed, self.text("unconfirmed", readings=listed_readings(unconfirmed))),
            (unobserved, self.text("unobserved", count=unobserved)),
            (unknown, self.text("unknown-names", names=unknown)),
            (with_setup and hello.emulated, self.text("emulated", text=hello.emulated)),
            (with_setup and hello.build, self.text("build", text=hello.build)),
        ]
        endings = [report.ended_early]
        if report.kind == "fuzz":
            endings += [case.reason for case in report.cases]
        ended = dict.fromkeys(self.said(ending) for ending in endings if ending)
        resumed = [
            self.text(f"resumed-{report.kind}", kept=r.kept, started=r.started, target=r.target)
            for r in report.resumed[-_SHOWN_RESUMPTIONS:]
        ]
        applying = [text for applies, text in candidates if applies]
        return [clip(text) for text in (*ended, *resumed, *applying, *self._less_favoured())]

    def _less_favoured(self) -> Iterator[str]:
        """Notes on the less favoured readings that the device takes. They pass, but may be bugs."""
        taken = [(result.point, result.taken or "") for result in self.report.readings]
        taken += [pair for case in self.report.cases for pair in case.less_favoured]
        for point_id, name in dict.fromkeys(taken):
            point, pair = self.spec.points.get(point_id), f"{point_id}={name}"
            if point and (reading := point.readings.get(name)) and reading.less_favoured:
                question, answer = point.statement(self.lang), getattr(reading, self.lang)
                yield self.text("less-favoured", reading=pair, question=question, answer=answer)

    def status_headers(self) -> list[str]:
        return [self.text(f"status-{status}") for status in STATUSES]

    def by_area(self, depth: int = 1) -> list[list[str | int]]:
        """A row of status counts for each area, and their total."""
        areas = cases_by_area(self.report.cases, depth)
        if len(areas) > 1:
            areas[self.text("total")] = self.report.cases
        return [[area, *status_counts(cases)] for area, cases in areas.items()]

    def not_run(self) -> list[tuple[str, int]]:
        """Each reason for not running a case or a fuzzed program, with how many it applied to."""
        if self.report.kind == "fuzz":
            return [(clip(self.said(s.reason)), s.count) for s in self.report.skips]
        reasons = (case.reason for case in self.report.cases if case.reason)
        return Counter(clip(self.said(reason)) for reason in reasons).most_common()


def listed_readings(readings: Mapping[str, str]) -> str:
    return ", ".join(f"{point}={reading}" for point, reading in readings.items())


def status_counts(cases: Iterable[CaseResult]) -> list[int]:
    counts = Counter(case.status for case in cases)
    return [counts[status] for status in STATUSES]


def cases_by_area(cases: Iterable[CaseResult], depth: int = 1) -> dict[str, list[CaseResult]]:
    """An area is the first `depth` parts of a case's id."""
    areas = defaultdict(list)
    for case in cases:
        areas["/".join(case.id.split("/")[:depth])].append(case)
    return areas
