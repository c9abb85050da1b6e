"""Groups failures by the rule that best explains them, so that one bug is one entry."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ascert.conformance.results import FAILING, CaseResult, Cause, Failure


def group_by_cause(cases: Sequence[CaseResult]) -> list[Cause]:
    """Likeliest root first.

    A rule is suspect if it decided many failures and few passes (the Ochiai measure), and the
    more so the nearer the model put it to the wrong result. It takes its failures; the rest repeat.
    """
    passes = Counter(rule for case in cases if case.status == "pass" for rule in case.rules)
    left = {case.id: case.failure for case in cases if case.status in FAILING and case.failure}
    size = {case.id: len(case.rules) for case in cases}
    causes = []
    while left:
        rule = _prime_suspect(list(left.values()), passes)
        taken = {key: left.pop(key) for key in list(left) if rule in left[key].rules}
        example = min(taken, key=lambda key: (taken[key].rules.index(rule), size[key]))
        causes.append(Cause(rule, list(taken), example, taken[example]))
    return causes


def _prime_suspect(failures: list[Failure], passes: Counter[str]) -> str:
    count: Counter[str] = Counter()
    weight: defaultdict[str, float] = defaultdict(float)
    for failure in failures:
        for rank, rule in enumerate(failure.rules):
            count[rule] += 1
            weight[rule] += 0.5 + 0.5 / (1 + rank)
    return max(count, key=lambda rule: weight[rule] / (count[rule] + passes[rule]) ** 0.5)
