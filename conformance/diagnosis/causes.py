"""Groups failures by the rule that best explains them, so that one bug is one entry."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from ascert.conformance.results import FAILING, CaseResult, Cause, Failure

# Set by trying the seeded faults alone and in pairs: lower splits one bug, higher joins two.
_BREADTH = 0.8
_RANK_WEIGHT = 0.3


def group_by_cause(cases: Sequence[CaseResult]) -> list[Cause]:
    """The likeliest cause comes first.

    A rule is suspect if it decided many failures and few passes (after the Ochiai measure). It
    weighs more where a failure names it early. The prime suspect takes all of its failures, and
    the search is repeated on the rest.
    """
    passes = Counter(rule for case in cases if case.status == "pass" for rule in case.rules)
    left = {case.id: case.failure for case in cases if case.status in FAILING and case.failure}
    poor_examples = {c.id for c in cases if c.level == "diagnostic" or c.id.startswith("probe/")}
    causes = []
    while left:
        shared = _prime_suspect(left.values(), passes)
        taken = {key: left.pop(key) for key in list(left) if shared in left[key].rules}
        rule = _sharpest(shared, taken.values(), passes)
        examples = (key for key in taken if rule in taken[key].rules)
        example = min(
            examples, key=lambda key: (taken[key].rules.index(rule), key in poor_examples)
        )
        causes.append(Cause(rule, list(taken), example, taken[example]))
    return causes


def _prime_suspect(failures: Collection[Failure], passes: Counter[str]) -> str:
    count: Counter[str] = Counter()
    weight: defaultdict[str, float] = defaultdict(float)
    for failure in failures:
        for rank, rule in enumerate(failure.rules):
            count[rule] += 1
            weight[rule] += 1 - _RANK_WEIGHT * rank / (1 + rank)
    return max(
        count, key=lambda r: weight[r] * count[r] ** _BREADTH / (count[r] + passes[r]) ** 0.5
    )


def _sharpest(shared: str, failures: Collection[Failure], passes: Counter[str]) -> str:
    """The rule that most of a group blames first, if it fails about as surely as the shared one."""
    first, count = Counter(failure.rules[0] for failure in failures).most_common(1)[0]
    surely, as_shared = (
        count / (count + passes[first]),
        len(failures) / (len(failures) + passes[shared]),
    )
    return first if 2 * count >= len(failures) and surely >= 0.6 * as_shared else shared
