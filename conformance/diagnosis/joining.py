"""Joins the parts that look like one bug, since few bugs have one exact condition."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascert.conformance.diagnosis.examined import Examined
from ascert.conformance.diagnosis.grouping import Part
from ascert.conformance.diagnosis.likeness import chances

_LIKELY = 0.5  # a second cause for one bug does less harm than a bug that no cause shows


def joined(parts: list[Part]) -> list[list[Part]]:
    """`parts` come largest first, and so do those of each group."""
    if len(parts) == 1:
        return [parts]
    groups = [[parts[at] for at in sorted(own)] for own in _clusters(parts, chances(parts))]
    return _without_echoes(groups)


def _clusters(parts: list[Part], chance: NDArray[Any]) -> list[list[int]]:
    """By average linkage. What one change explains is one bug from the start."""
    groups, weights = {at: [at] for at in range(len(parts))}, np.sqrt([p.size for p in parts])

    def merge(first: int, second: int) -> None:
        pair = [first, second]
        chance[first] = chance[:, first] = np.average(chance[pair], 0, weights[pair])
        chance[second] = chance[:, second] = chance[first, first] = 0
        weights[first] += weights[second]
        groups[first] += groups.pop(second)

    changes = [part.as_if for part in parts]
    for at, change in enumerate(changes):
        if change and changes.index(change) < at:
            merge(changes.index(change), at)
    while chance.max() > _LIKELY:
        merge(*sorted(divmod(int(chance.argmax()), len(parts))))
    return list(groups.values())


def _without_echoes(groups: list[list[Part]]) -> list[list[Part]]:
    """A wrong copy leaves bytes where the model does not expect them, so later ones look wrong.

    Copies that fail only after those of larger groups go to them, unless a change explains either.
    """
    kept: list[list[Part]] = []
    spoilt: dict[
        Examined, tuple[int, int]
    ] = {}  # the first wrong copy, and the number of its group
    for group in groups:
        trials = dict.fromkeys(trial for part in group for trial, _ in part.failures)
        hosts = Counter(
            spoilt[trial.examined][1]
            for trial in trials
            if trial.is_of_memory and trial.step >= spoilt.get(trial.examined, (np.inf,))[0]
        )
        is_explained = any(part.as_if for part in group)
        if hosts.total() == len(trials) and not is_explained:
            host = kept[hosts.most_common(1)[0][0]]
            host[0] = replace(host[0], rows=host[0].rows + sum(part.rows for part in group))
            continue
        for trial in (trial for trial in trials if trial.is_of_memory and not is_explained):
            own = trial.step, len(kept)
            spoilt[trial.examined] = min(own, spoilt.get(trial.examined, own))
        kept.append(group)
    return kept
