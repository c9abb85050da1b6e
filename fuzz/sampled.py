"""Calls of any op that break an extra limit, found by trying some on the model."""

from contextlib import suppress
from copy import copy
from itertools import islice

from ascert.conformance.programs.boundaries import breaking_values
from ascert.conformance.programs.choices import SeededChoices
from ascert.fuzz.capabilities import Capabilities
from ascert.fuzz.limits import with_value
from ascert.fuzz.valid import moves_by_op, valid_call
from ascert.model.prediction import predictions
from ascert.spec import steps as st
from ascert.spec.language import UserError
from ascert.spec.program import parse_steps

_SAMPLES = 100


def calls_that_break(caps: Capabilities, rule: str, op: str) -> list[st.Step]:
    """Calls that break `rule`, and as few other rules as possible."""
    if op not in moves_by_op(caps):
        return []
    extra, unlimited = caps.extra_limits, copy(caps)
    unlimited.extra_limits = copy(extra)
    unlimited.extra_limits.pairs = []
    choices, candidates = SeededChoices((rule, op)), []
    for call in filter(None, (valid_call(unlimited, op, choices) for _ in range(_SAMPLES))):
        fitted = extra.fit(call)
        candidates.append(call)
        for limit in (limit for limit in extra.on(fitted) if limit.rule.id == rule):
            nearest = islice(breaking_values(limit, extra.on(fitted), fitted), 2)
            candidates += [with_value(fitted, limit.param, value) for _, value, _ in nearest]
    by_count: dict[int, list[st.Step]] = {}
    for call in dict.fromkeys(candidates):
        with suppress(UserError):  # such as a scalar that its type cannot hold
            runs = predictions(parse_steps([call]), caps.spec, {}, caps.hello.product, dry=True)
            outcomes = [run.outcomes[0] for run in runs]
            broken = [{violation.rule for violation in each.violations} for each in outcomes]
            if all(rule in rules for rules in broken) and not any(x.outside for x in outcomes):
                by_count.setdefault(max(map(len, broken)), []).append(call)
    return by_count[min(by_count)] if by_count else []
