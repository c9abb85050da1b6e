"""What every extension keeps to, so that listing one changes nothing else."""

from functools import cache

import pytest

from ascert.conformance.cases import build_cases
from ascert.conformance.cases.sweeps import every_sweep
from ascert.conformance.coverage.bins import bins_of_spec
from ascert.fuzz.generate import numbered_program
from ascert.fuzz.strategies import capabilities_for
from ascert.model.prediction import predictions, requirements_of
from ascert.spec.loader import load_spec

SPEC = load_spec()
pytestmark = pytest.mark.parametrize("extension", SPEC.extensions)


@cache
def cases_with(*extensions):
    return {case.id: case for case in build_cases(SPEC, "standard", "ascend950", None, extensions)}


def extensions_needed(steps):
    return requirements_of(predictions(steps, SPEC, {}, dry=True)).extensions


@pytest.mark.slow
def test_an_extension_adds_cases_that_need_it_alone_and_changes_none(extension):
    core, with_it, with_all = cases_with(), cases_with(extension), cases_with(*SPEC.extensions)
    assert all(with_it[key] == case for key, case in core.items())
    assert all(with_all[key] == case for key, case in with_it.items())
    added = [case for key, case in with_it.items() if key not in core]
    assert any(case.tier == "smoke" for case in added)
    assert [c.id for c in added if extensions_needed([*c.before, *c.steps]) != {extension}] == []


@pytest.mark.slow
def test_a_case_is_told_to_be_of_an_extension_by_its_rules(extension):
    own = {key for key, rule in SPEC.rules.items() if rule.in_extension == extension}
    for key, case in cases_with(extension).items():
        if key not in cases_with() or case.tier == "smoke":
            rules = {case.rule, *next(predictions(case.steps, SPEC, {})).rules()}
            assert own.isdisjoint(rules) == (key in cases_with()), key


def test_an_extension_adds_bins_and_keeps_those_of_the_core(extension):
    bins = bins_of_spec(SPEC, [extension])
    by_name = {name for name, why in bins.left_out.items() if why == "coverage.named-path"}
    assert set(bins_of_spec(SPEC).names) < {*bins.names, *by_name}


@pytest.mark.mostly_slow
def test_a_device_without_an_extension_is_offered_nothing_of_it(extension):
    others = [name for name in SPEC.extensions if name != extension]
    capabilities = capabilities_for(None, SPEC, others)
    programs = [numbered_program(capabilities, 0, number) for number in range(300)]
    programs += [case.steps for case in every_sweep(SPEC, others)]
    assert not any(extension in extensions_needed(steps) for steps in programs)


def test_the_fuzzer_reaches_an_extension(extension):
    capabilities = capabilities_for(None, SPEC, [extension])
    programs = (numbered_program(capabilities, 0, number) for number in range(300))
    assert any(extension in extensions_needed(steps) for steps in programs)
