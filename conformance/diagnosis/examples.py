"""Chooses the rule of a cause, and with it the example, which must blame that rule."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ascert.conformance.diagnosis.grouping import Part
from ascert.conformance.diagnosis.trials import Row, Trial
from ascert.conformance.judging.explain_register import NO_EFFECT, WRITERS
from ascert.conformance.results import Failure
from ascert.spec.language import Note

_CANDIDATES = 24
_NEARLY_ALL = 0.9
_RULES_OF_CALLS = {
    **{step.__name__: rule for step, rule in WRITERS.items()},
    "ResetLoopModePara": "loop.reset",
    "SetPadValue": "pad.set-value",
}
_RULES_OF_CHANGES = {
    "as-if.at-power-on": "ctrl.power-on",
    "as-if.default": "ctrl.power-on",
    "as-if.only-sets": _RULES_OF_CALLS["SetCtrlSpr"],
    "as-if.refused-writes": NO_EFFECT,
}
_RULES_OF_TERMS = {
    "at-end=yes": "memory.ub-usable",
    "bits=whole-register": "ctrl.get",
    "fill=first-element": "pad.first-element",
    "fill=set-value": "pad.set-value",
    "fill=value": "pad.value",
}


class Example(NamedTuple):
    case: str
    failure: Failure
    part: Part | None = None


def best_example(
    parts: Sequence[Part], as_if: Note | None, firsts: Mapping[str, Failure], own: Collection[str]
) -> Example | None:
    """`firsts` has the judge's failure in each case to choose from. In `own` it is the cause's.

    The rule is the one that the change or the condition belongs to, if some failure blames it.
    Otherwise it is the one blamed most. A short program counts for more than a long one, which has
    more innocent suspects.
    """
    if not parts:
        return None
    size, votes = sum(part.size for part in parts), defaultdict[str, float](float)
    for key in own:
        votes[firsts[key].rules[0]] += (1 + (firsts[key].step or 0)) ** -2
    named = _rules_of_change(as_if, parts[0]) or _rules_of_condition(parts)
    # A refused call comes before many failures by chance.
    if sum(NO_EFFECT in firsts[key].rules for key in own) < _NEARLY_ALL * len(own):
        votes[NO_EFFECT] = 0
    examples = [
        example
        for part in parts
        for example in _candidates(part, firsts, 1 + _CANDIDATES * part.size // size)
    ]
    blamed = [example.failure.rules[0] for example in examples]

    def fitness(example: Example) -> tuple[bool, bool, float, int]:
        rule = example.failure.rules[0]
        return not rule.startswith("open."), rule in named, votes[rule], blamed.count(rule)

    return max(examples, key=fitness, default=None)


def _rules_of_change(as_if: Note | None, part: Part) -> set[str]:
    """That of the earlier call, or of the CTRL field, that is changed."""
    if as_if is None:
        return set()
    if as_if.key in _RULES_OF_CHANGES:
        return {_RULES_OF_CHANGES[as_if.key]}
    call = str(as_if.values.get("call", ""))
    if rule := _RULES_OF_CALLS.get(call.partition("(")[0]):
        return {rule}
    spec = part.failures[0][0].examined.attempt.runs[0].trace.spec
    return {field.id for field in spec.fields.values() if field.label == as_if.values.get("name")}


def _rules_of_condition(parts: Sequence[Part]) -> set[str]:
    """Those of the main condition's terms that hold in nearly all the cause's cases."""
    table, met, found = parts[0].table, sum(part.met for part in parts), set[str]()
    for term in parts[0].stated_terms:
        name, _, value = term.partition("=")
        if table.cases(met & table.meeting([term])) >= _NEARLY_ALL * table.cases(met):
            if name in ("rule", "broken"):
                found.add(value)
            elif name in ("changed-by", "cleared-by") and value != "SetCtrlSpr":
                found.add(_RULES_OF_CALLS.get(value, ""))
            elif term in _RULES_OF_TERMS:
                found.add(_RULES_OF_TERMS[term])
    return found


def _candidates(part: Part, firsts: Mapping[str, Failure], count: int) -> Iterator[Example]:
    """The plainest failures of so many cases and of each rule, and then the part's sample."""
    plainest, rules = dict[str, tuple[Trial, Row]](), set[str]()
    for trial, row in sorted(part.failures, key=_plainest_first):
        first = firsts.get(key := trial.examined.case.id)
        if first and key not in plainest and (len(plainest) < count or first.rules[0] not in rules):
            plainest[key] = trial, row
            rules.add(first.rules[0])
    for trial, row in (*plainest.values(), *sorted(part.sample, key=_plainest_first)):
        if (key := trial.examined.case.id) in firsts:
            failure = trial.examined.failure_at(row.step, row.place)
            yield Example(key, replace(failure, log=firsts[key].log), part)


def _plainest_first(failure: tuple[Trial, Row]) -> tuple[object, ...]:
    """Best is what the judge itself reported, in a short valid program."""
    trial, row = failure
    examined, case = trial.examined, trial.examined.case
    first = next(iter(examined.wrong.items()), None)
    is_first = not first or (first[0] == row.step and row.place in first[1].places[:1].tolist())
    is_awkward = case.is_probe or examined.attempt.needs.diagnostic
    return bool(trial.suspects), not is_first, is_awkward, len(case.steps), row.step, row.place
