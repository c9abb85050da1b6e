"""Failures that would be right under another reading of an open point.

A bug can make a probe show a reading that the device does not take. Answers that are right under
its real reading then fail too, far from the bug.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ascert.conformance.diagnosis.examined import Examined
from ascert.conformance.diagnosis.grouping import Part
from ascert.conformance.diagnosis.trials import Row, failing_subjects, trials_of
from ascert.conformance.judging.judge import compare
from ascert.conformance.judging.session import Attempt
from ascert.model.prediction import predictions, requirements_of
from ascert.spec.language import Note, note

WrongAnswer = tuple[set[str], str]  # its terms, and the rule that it blames

_MISFITS = 0.1  # the bug itself may spoil a few of the same answers


class OtherReading(NamedTuple):
    point: str
    reading: str
    judged_under: str

    def words(self) -> Note:
        return note("as-if.reading", **self._asdict())

    def judge(self, examined: Examined) -> Examined:
        """The same replies under this reading."""
        case, replies = examined.case, examined.attempt.replies
        trace = examined.attempt.runs[0].trace
        taken = trace.readings_in_force | {self.point: self.reading}
        readings = {point: (name,) for point, name in taken.items()}
        runs = list(predictions(case.steps, trace.spec, readings))
        fitting, mismatch = compare(runs, replies)
        attempt = Attempt("pass", requirements_of(runs), fitting, None, None, len(replies), replies)
        if mismatch:
            attempt.status, attempt.runs, attempt.judged = "fail", [mismatch.run], mismatch.step + 1
        return Examined(case, attempt)


def other_readings(parts: Sequence[Part]) -> tuple[list[OtherReading], int]:
    """Those that together make nearly all the examined failures right, and how many they do not."""
    failures = [each for part in parts for each in part.table.listed(part.rows)]
    found, misfits, judge = list[OtherReading](), 0, cache(OtherReading.judge)
    for trial, row in failures:
        choices = sorted(_choices(trial.examined), key=lambda other: other not in found)
        fitting = next((x for x in choices if _is_right(judge(x, trial.examined), row)), None)
        if fitting is None:
            misfits += 1
        elif fitting not in found:
            found.append(fitting)
        if misfits > _MISFITS * len(failures):
            return [], len(failures)
    return found, misfits


def wrong_answers(probe: Examined) -> list[WrongAnswer]:
    return [
        (trial.terms.union(row.terms), probe.failure_at(row.step, row.place).rules[0])
        for trial in trials_of(probe, failing_subjects(probe))
        for row in trial.rows
        if row.wrong
    ]


def misleads(parts: Sequence[Part], answers: Sequence[WrongAnswer]) -> bool:
    """Whether some wrong answer of a probe meets the condition of one of them.

    A condition that no change explains may be too wide, so the answer must also blame its rule.
    """
    return any(
        terms.issuperset(part.stated_terms)
        and (part.as_if or any(rule == suspects[0] for suspects in part.suspected))
        for terms, rule in answers
        for part in parts
    )


def _choices(examined: Examined) -> Iterator[OtherReading]:
    trace = examined.attempt.runs[0].trace
    for point, taken in () if examined.has_died else trace.consulted.items():
        others = (reading for reading in trace.spec.points[point].readings if reading != taken)
        yield from (OtherReading(point, reading, taken) for reading in others)


def _is_right(examined: Examined, row: Row) -> bool:
    if examined.judged <= row.step or examined.attempt.needs.outside:
        return False
    if (wrong := examined.wrong.get(row.step)) is None:
        return True
    return wrong.symptom == "data" and not np.intersect1d(wrong.places, row.places).size
