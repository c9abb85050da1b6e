import pytest

from ascert.conformance.cases import build_cases
from ascert.conformance.cases.ranking import ranking
from ascert.conformance.coverage.bins import Bins, bins_of_spec
from ascert.conformance.coverage.cross import Cross
from ascert.conformance.coverage.meter import Meter
from ascert.model.prediction import predictions
from ascert.spec import steps as st
from ascert.spec.loader import load_spec

SPEC = load_spec()


def cases_of(tier, **options):
    return build_cases(SPEC, tier, "ascend950", extensions=st.EXTENSIONS, **options)


@pytest.mark.slow
def test_the_standard_tier_hits_every_reachable_bin_and_none_that_is_left_out(monkeypatch):
    reachable = set(bins_of_spec(SPEC, st.EXTENSIONS).names)
    monkeypatch.setattr(Cross, "why_unreachable", lambda *_: None)
    monkeypatch.setattr("ascert.conformance.coverage.meter.bins_of_spec", Bins)
    meter = Meter(SPEC, st.EXTENSIONS)
    for case in cases_of("standard"):
        run = next(predictions(case.steps, SPEC, {}))
        if not run.trace.ruled_out_by:
            meter.measure(case.steps, run.outcomes, case.before)
    assert meter.hit == reachable


def test_the_smoke_tier_of_the_core_is_within_5000_steps_and_50000_blocks():
    smoke = build_cases(SPEC, "smoke", "ascend950")
    assert sum(len(case.before) + len(case.steps) for case in smoke) <= 5_000
    dry_runs = (predictions(case.steps, SPEC, {}, dry=True) for case in smoke)
    blocks = (max(run.trace.work.get("limit.blocks", 0) for run in runs) for runs in dry_runs)
    assert sum(blocks) <= 50_000


@pytest.mark.slow
def test_every_ranked_id_is_a_case_and_cases_run_in_that_order():
    ids = [case.id for case in cases_of("standard", ranked=False)]
    assert ranking().keys() - set(ids) == set()
    smoke = [case.id for case in cases_of("smoke") if not case.is_probe]
    assert smoke == [key for key, tier in ranking().items() if key in smoke]
