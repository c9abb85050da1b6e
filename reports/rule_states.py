"""Each rule's state after a run. A failure counts only against the rule that is blamed for it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Literal, get_args

from ascert.conformance.results import FAILING, CaseResult, Report, Status

# Worst first. A rule is `affected` if a case that may depend on it failed, but another was blamed.
RuleState = Literal[
    "fail", "waived", "affected", "not-run", "partial", "pass", "untested", "out-of-scope"
]
RULE_STATES: tuple[RuleState, ...] = get_args(RuleState)


class RuleStates:
    """`counts` holds the statuses of the cases that count under each rule.

    Included runs add only their failures, and no counts.
    """

    def __init__(self, report: Report, included: Iterable[Report] = ()) -> None:
        self._blamed_for: defaultdict[str, list[str]] = defaultdict(list)
        for cause in report.causes:
            for key in cause.cases:
                self._blamed_for[key].append(cause.rule)
        self.counts: defaultdict[str, Counter[Status]] = defaultdict(Counter)
        alike = Counter((case.status, self.rules_of(case)) for case in report.cases)
        for (status, rules), count in alike.items():
            for rule in set(rules):
                self.counts[rule][status] += count
        self._blamed = {cause.rule for run in (report, *included) for cause in run.causes}
        self._waived: set[str] = set()
        self._suspect: set[str] = set()
        for case in report.cases:
            if case.failure:
                self._suspect.update(case.failure.rules, {case.rule}.intersection(case.rules))
                if case.status == "waived":
                    self._waived.update(case.failure.rules[:1])
        in_scope = ("", *report.scope.extensions)
        self._out_of_scope = {r.id for r in report.spec.rules if r.in_extension not in in_scope}
        # The states that the documents list.
        self.names = [s for s in RULE_STATES if s != "out-of-scope" or self._out_of_scope]

    def rules_of(self, case: CaseResult) -> tuple[str, ...]:
        """The rules that the model recorded for the case, and any suspected of its failure.

        `case.rule` is left out, since it says only what the case was meant to test.
        """
        if not case.failure:
            return tuple(case.rules)
        blamed = self._blamed_for.get(case.id, ())
        return tuple(dict.fromkeys([*blamed, *case.failure.rules, *case.rules]))

    def of_rule(self, rule: str) -> RuleState:
        counts = self.counts[rule]
        if rule in self._blamed:
            return "fail"
        if rule in self._waived:
            return "waived"
        failed = any(counts[status] for status in (*FAILING, "waived"))
        if rule in self._suspect or (failed and not counts["pass"]):
            return "affected"
        if rule in self._out_of_scope and not counts["pass"]:
            return "out-of-scope"
        if counts["not-run"]:
            return "partial" if counts["pass"] else "not-run"
        return "pass" if counts["pass"] else "untested"

    def of_rules(self, rules: Iterable[str]) -> RuleState:
        found = {self.of_rule(rule) for rule in rules}
        if "pass" in found and "not-run" in found:
            found = found - {"not-run"} | {"partial"}
        return min(found, key=RULE_STATES.index, default="untested")
