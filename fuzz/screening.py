"""Asks the model about a call that was not built to be valid, before it joins a program."""

from functools import lru_cache
from typing import Literal

from ascert.conformance.judging.admission import why_not
from ascert.conformance.programs.script import STANDARD_BLOCKS
from ascert.fuzz.capabilities import Capabilities
from ascert.model.prediction import Prediction, Readings, predictions, requirements_of
from ascert.spec import steps as st
from ascert.spec.protocol import Hello

Fate = Literal["unfit", "refused", "may-run"]


def fate_of(caps: Capabilities, state: tuple[st.Step, ...], call: st.Step) -> Fate:
    """Whether the call cannot be sent, is refused under every reading, or may run.

    `state` is the calls that set up the modes on which its validity depends.
    """
    runs = list(predictions((*state, call), caps.spec, {}, caps.hello.product, dry=True))
    if not _keeps_promises([call], runs, caps.hello):
        return "unfit"
    return "refused" if all(run.outcomes[-1].violations for run in runs) else "may-run"


# Use this for calls that hold no data. Mutants of one parent ask about the same calls many times.
remembered_fate = lru_cache(maxsize=1024)(fate_of)


def is_fit(caps: Capabilities, steps: st.Program, readings: Readings) -> bool:
    """Whether the device can be sent this program, which may come from a user or another device."""
    runs = list(predictions(steps, caps.spec, readings, caps.hello.product, dry=True))
    if list(steps[: len(caps.fixed_setting)]) != caps.fixed_setting:
        return False
    sent = [step for step in steps if step not in caps.fixed_setting]
    return all(map(caps.is_in_reach, sent)) and _keeps_promises(sent, runs, caps.hello)


def _keeps_promises(steps: st.Program, runs: list[Prediction], hello: Hello) -> bool:
    needs = requirements_of(runs)
    if why_not(steps, needs, hello) or (needs.wide_pitch and not hello.checks):
        return False
    if needs.doubtful_fill and not hello.powerOn:
        return False
    return all(run.trace.work.get("limit.blocks", 0) <= STANDARD_BLOCKS for run in runs)
