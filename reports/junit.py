"""JUnit XML. It is green only if the verdict is conformant."""

from collections.abc import Callable, Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ascert.conformance.results import STALE, CaseResult, Report, qualifiers_of
from ascert.reports.document import clip
from ascert.reports.replay import replay_command
from ascert.reports.report_set import ReportSet, shown_verdict
from ascert.reports.view import ReportView, cases_by_area
from ascert.spec.language import Language

_TAGS = {
    "fail": "failure",
    "crash": "error",
    "timeout": "error",
    "not-run": "skipped",
    "waived": "skipped",
}
_COUNTED = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def to_junit(report_set: ReportSet, languages: Sequence[Language]) -> str:
    root = Element("testsuites", name="ascert")
    for number, report in enumerate(report_set.reports):
        prefix = f"ascert.{report.kind}-{number}" if number else f"ascert.{report.kind}"
        root.extend(_Suites(report, languages, prefix).suites())
    for name in ("tests", "failures", "errors"):
        root.set(name, str(sum(int(suite.attrib[name]) for suite in root)))
    root.set("time", f"{sum(report.seconds for report in report_set.reports):.2f}")
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


class _Suites:
    """One report, as a test suite for each area."""

    def __init__(self, report: Report, languages: Sequence[Language], prefix: str) -> None:
        self.report, self.prefix = report, prefix
        self.views = [ReportView(report, lang) for lang in languages]

    def suites(self) -> Iterator[Element]:
        by_area = cases_by_area(self.report.cases)
        areas = {area: list(map(self._case, cases)) for area, cases in by_area.items()}
        if stale := list(self._stale_waivers()):
            areas["waivers"] = stale
        if whole := self._whole_run([test for tests in areas.values() for test in tests]):
            areas["run"] = whole
        qualifiers = [f"({name})" for name in qualifiers_of(self.report)]
        facts = {
            "verdict": " ".join([shown_verdict(self.report), *qualifiers]),
            "device": self.views[0].device(),
            "scope": self._text(ReportView.scope),
            "extensions": self._text(ReportView.extensions),
            "skips": self._text(self._skips),
            "notes": self._text(lambda view: " ".join(view.caveats())),
        }
        for area, tests in areas.items():
            name = clip(f"{self.prefix}.{area}")
            suite = Element("testsuite", name=name, tests=str(len(tests)))
            for attribute, tag in _COUNTED.items():
                suite.set(attribute, str(sum(test.find(tag) is not None for test in tests)))
            suite.set("time", "0")
            if self.report.started:
                suite.set("timestamp", clip(self.report.started[:19]))
            properties = SubElement(suite, "properties")
            for key, value in facts.items():
                SubElement(properties, "property", name=key, value=value)
            for test in tests:
                test.set("classname", name)
            suite.extend(tests)
            yield suite

    def _text(self, say: Callable[[ReportView], str], joint: str = " / ") -> str:
        """What `say` gives in each language, joined."""
        return joint.join(dict.fromkeys(filter(None, map(say, self.views))))

    def _skips(self, view: ReportView) -> str:
        return view.text("separator").join(f"{count}: {why}" for why, count in view.not_run())

    def _case(self, case: CaseResult) -> Element:
        test = Element("testcase", name=clip(case.id), time="0")
        if tag := _TAGS.get(case.status):
            result = SubElement(test, tag, message=self._text(lambda v: self._message(v, case)))
            if tag != "skipped":
                result.set("type", case.status)
                result.text = self._text(lambda view: self._details(view, case), "\n\n")
        return test

    def _message(self, view: ReportView, case: CaseResult) -> str:
        status = view.text(f"status-{case.status}")
        return clip(view.phrase("labelled", label=status, text=view.remark(case)))

    def _details(self, view: ReportView, case: CaseResult) -> str:
        rule = view.blamed.get(case.id, case.rule)
        rows = view.failure_rows(case.failure, rule) if case.failure else []
        if case.file:
            rows.append((view.text("row-replay"), replay_command(self.report, case.file)))
        return "\n".join(view.phrase("labelled", label=label, text=text) for label, text in rows)

    def _stale_waivers(self) -> Iterator[Element]:
        for number, result in enumerate(self.report.waivers, 1):
            if result.state in STALE:
                name = clip(f"{number} {result.waiver.case or result.waiver.rule}")
                test = Element("testcase", name=name, time="0")
                message = " / ".join(view.text(f"waiver-{result.state}") for view in self.views)
                failure = SubElement(test, "failure", message=message, type="stale-waiver")
                failure.text = clip(result.waiver.reason)
                yield test

    def _whole_run(self, tests: list[Element]) -> list[Element]:
        """An extra test for the whole run, if the other tests would not show its verdict."""
        verdict = shown_verdict(self.report)
        is_red = any(child.tag != "skipped" for test in tests for child in test)
        if is_red or (tests and verdict == "conformant"):
            return []
        test = Element("testcase", name="verdict", time="0")
        if verdict != "conformant":
            message = self._text(lambda view: view.phrase(f"junit-{verdict}"))
            SubElement(test, "error", message=message, type=verdict)
        return [test]
