"""Mutants are well formed, keep the protocol's promises, and show what their calls did."""

import msgspec
import pytest
from fake_devices import Aborts, Declaring, StopsAtError
from fuzzing import SPEC, corpus_of, search

from ascert.conformance.coverage.meter import Meter
from ascert.conformance.programs.choices import SeededChoices
from ascert.devices.simple import Simple
from ascert.fuzz.actions import actions_of
from ascert.fuzz.batch import ROUND, Mix
from ascert.fuzz.corpus import Corpus
from ascert.fuzz.generate import numbered_program
from ascert.fuzz.mutation import mutant, parent_of
from ascert.fuzz.screening import is_fit
from ascert.fuzz.strategies import capabilities_for
from ascert.fuzz.variants import changeable, changed
from ascert.model.features import calls_in
from ascert.model.prediction import predictions
from ascert.spec import steps as st
from ascert.spec.dtypes import CORE_DTYPES
from ascert.spec.paths import OUTBOUND
from ascert.spec.program import parse_steps

CAPS = capabilities_for(Simple().hello(), SPEC)
DEFAULT_READINGS = {key: tuple(point.readings)[:1] for key, point in SPEC.points.items()}
ONLY_MUTANTS = Mix(ROUND, 0)


@pytest.fixture(scope="module")
def parents():
    return [parent_of(numbered_program(CAPS, 2, number)) for number in range(400)]


def mutants(parents, count, caps=CAPS):
    choices = SeededChoices(3)
    return [
        mutant(caps, choices, choices.pick(parents), choices.pick(parents)) for _ in range(count)
    ]


def test_a_variant_is_well_formed_and_differs_in_the_field_alone(parents):
    calls = {action.call for parent in parents for action in parent[:8]}
    choices, seen = SeededChoices(1), set()
    for call in sorted(calls, key=repr):
        for name in changeable(call):
            other = changed(CAPS, choices, call, name)
            assert parse_steps([other]) == [other]
            old, new = msgspec.to_builtins(call), msgspec.to_builtins(other)
            differing = {key for key in old.keys() & new.keys() if old[key] != new[key]}
            if name == "pair":
                assert len(differing) in (0, 2)
                continue
            if not isinstance(call, st.Cast | st.Mmad):  # whose other fields may have to follow
                assert differing <= {"from" if name == "source" else name}
            seen |= {(st.op_name(call), key) for key in differing}
    for op in ("DataCopyPad", "DataCopy", "SetLoopModePara", "SetCtrlSpr", "Cast", "Add", "Mmad"):
        assert {(op, name) for name in st.OPS[op].step.__struct_fields__} <= seen


def test_a_mutant_has_the_data_of_the_copies_that_it_keeps():
    copy = st.DataCopy("OUT_TO_UB", "half", 0, 0, 1, 1)
    parent = parent_of([st.Write("GM", 0, "5a" * 32), copy])
    # Only the first counts: a later one may have been given new data on purpose.
    made = [[a for a in actions_of(steps) if a.call == copy] for steps in mutants([parent], 200)]
    firsts = [actions[0] for actions in made if actions]
    assert sum(action.new == b"\x5a" * 32 for action in firsts) > len(firsts) / 2 > 10


@pytest.mark.slow
def test_nearly_every_mutant_can_be_sent_and_its_copies_are_read(parents):
    made = mutants(parents, 500)
    fit = [steps for steps in made if is_fit(CAPS, steps, DEFAULT_READINGS)]
    assert len(fit) > 0.95 * len(made)
    read = []
    for steps in fit:
        assert parse_steps(steps) == steps
        outcomes = next(predictions(steps, SPEC, {})).outcomes
        calls = calls_in(steps, outcomes, SPEC)
        read += [call.effect.is_read for call in calls if call.effect.bytes_read]
    assert sum(read) > 0.9 * len(read) > 500  # the rest overlap, so that no byte is defined


@pytest.mark.slow
def test_mutants_hit_bins_that_their_parents_do_not(parents):
    meter = Meter(SPEC)

    def new_bins(steps):
        return len(meter.measure(steps, next(predictions(steps, SPEC, {})).outcomes))

    for number in range(400):
        new_bins(numbered_program(CAPS, 2, number))
    assert sum(map(new_bins, mutants(parents, 200))) > 200


def test_a_bool_stays_0_or_1():
    ops = ["write", "fill", "read", "DataCopyPad", "SetPadValue"]
    caps = capabilities_for(Simple().hello() | {"dtypes": ["int8_t", "bool"], "ops": ops}, SPEC)
    own = [parent_of(numbered_program(caps, 1, number)) for number in range(50)]
    actions = [action for steps in mutants(own, 300, caps) for action in actions_of(steps)]
    bools = [action for action in actions if getattr(action.call, "dtype", None) == "bool"]
    assert len(bools) > 100
    for call, new, _ in bools:
        assert set(new) <= {0, 1} and getattr(call, "paddingValue", 0) in (0, 1, msgspec.UNSET)


@pytest.fixture(scope="module")
def files():
    corpus = Corpus()
    search(Simple(), 300, corpus=corpus, mix=Mix(0))
    return corpus.files()


@pytest.mark.slow
@pytest.mark.parametrize(
    "declared",
    [
        {"checks": False, "powerOn": False, "gmBytes": 2**20},
        {"ops": ["Cast"]},
        {"ops": ["write", "read", "SetLoopModePara", "DataCopyPad"], "modes": ["Compact"]},
        {"dtypes": ["half", "int8_t"], "paths": [OUTBOUND]},
        {"dtypes": [*CORE_DTYPES, "bool"], "ops": [op for op in st.OPS if "Ctrl" not in op]},
    ],
    ids=str,
)
def test_a_partial_device_is_sent_only_what_it_declares(files, declared):
    device = Declaring(**declared)
    done = search(device, 300, corpus=corpus_of(files), mix=ONLY_MUTANTS).search
    assert (done.found, done.skips) == ([], []) and done.programs >= 300
    caps = capabilities_for(device.hello(), SPEC)
    assert all(is_fit(caps, parse_steps(steps), DEFAULT_READINGS) for steps in device.sent)


@pytest.mark.slow
@pytest.mark.parametrize(("style", "choice"), [(Simple, 1), (StopsAtError, -1), (Aborts, 0)])
def test_mutants_accuse_no_legal_device(files, style, choice):
    device = style({key: list(point.readings)[choice] for key, point in SPEC.points.items()})
    done = search(device, 500, corpus=corpus_of(files), mix=ONLY_MUTANTS).search
    assert (done.found, done.skips) == ([], [])
