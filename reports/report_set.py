"""A report with the other runs that are handed in with it, under one verdict."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ascert.conformance.results import Level, Qualifier, Report, Verdict, qualifiers_of, verdict_of
from ascert.conformance.verdicts.stored import load_report
from ascert.reports.rule_states import RuleStates
from ascert.reports.spec_tables import spec_tables
from ascert.spec.language import UserError, languages
from ascert.spec.rulebook import Spec

_WORST_FIRST: tuple[Verdict, ...] = ("nonconformant", "incomplete", "conformant")


def open_report(path: Path) -> Report:
    """Like `load_report`, and also refuses a report whose own rules cannot be put into words."""
    report = load_report(path)
    try:
        for lang in languages("both"):
            spec_tables(Spec(report.spec), lang)
    except (LookupError, ValueError, AttributeError, TypeError):
        raise UserError("run.not-a-report", path=path, place="`$.spec`") from None
    return report


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=_WORST_FIRST.index)


def shown_verdict(report: Report, level: Level | None = None) -> Verdict:
    """The stored verdict, but never a better one than the cases printed beneath it."""
    stored = report.levels[level] if level else report.verdict
    cases = [case for case in report.cases if level in (None, case.level)]
    return worst([stored, verdict_of(cases, () if level else report.waivers)])


def identity(report: Report) -> str:
    hello = report.device
    parts = (hello.name, str(hello.version), f"({hello.product})", hello.build or "")
    return " ".join(filter(None, parts))


@dataclass(frozen=True)
class ReportSet:
    """Raises `UserError` if an included run is of another device."""

    report: Report
    included: Sequence[Report] = ()

    def __post_init__(self) -> None:
        for other in self.included:
            if identity(other) != identity(self.report):
                raise UserError(
                    "report.other-device", other=identity(other), device=identity(self.report)
                )

    @property
    def reports(self) -> list[Report]:
        return [self.report, *self.included]

    @cached_property
    def verdict(self) -> Verdict:
        return worst(map(shown_verdict, self.reports))

    @cached_property
    def qualifiers(self) -> list[Qualifier]:
        """The qualifiers of every run. An included run only adds, so it narrows nothing."""
        theirs = [q for other in self.included for q in qualifiers_of(other) if q != "narrowed"]
        return list(dict.fromkeys([*qualifiers_of(self.report), *theirs]))

    @cached_property
    def states(self) -> RuleStates:
        return RuleStates(self.report, self.included)
