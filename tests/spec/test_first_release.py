"""What users stored under rules 1.0 still means what it meant. That release wrote the data."""

import json
import lzma
from pathlib import Path

import msgspec
import pytest

from ascert.conformance import certify, judge
from ascert.conformance.cases import build_cases
from ascert.devices.simple import Simple
from ascert.model import ModelDevice, run
from ascert.model.prediction import predictions, requirements_of
from ascert.spec import steps as st
from ascert.spec.loader import embedded_spec, load_spec
from ascert.spec.paths import INBOUND
from ascert.spec.schema import SpecDocument

pytestmark = pytest.mark.unmeasured

DATA = Path(__file__).with_name("data")
EXPORT = lzma.decompress((DATA / "rules-1.0.json.xz").read_bytes())
DIGEST = "c6d5fc9c522631f247f6156776d14805278dcd2f2ba7c9b4e29b6a95e9fc8776"
SPEC = load_spec()
NOVEMBER = SPEC.editions["2026-11"].readings


def embedded(document):
    return embedded_spec(msgspec.convert(document, SpecDocument, str_keys=True), Path("manifest"))


def amended(folder, rule):
    (folder / "chip.yaml").write_text(f"format: 1\nrules: [{rule}]\n")
    return load_spec(folder)


def refused_by_every_reading(spec, call):
    return all(each.outcomes[0].violations for each in predictions([call], spec, {}, dry=True))


def load(count=1, dtype="int8_t"):
    return st.DataCopyPad(INBOUND, dtype, 0, 0, count, 2, mode="Compact")


@pytest.mark.slow
def test_every_case_id_and_rule_id_still_exists():
    ids = json.loads(lzma.decompress((DATA / "case-ids-1.0.json.xz").read_bytes()))
    assert sum(map(len, ids.values())) > 10_000
    for product, earlier in ids.items():
        assert set(earlier) - {case.id for case in build_cases(SPEC, "full", product)} == set()
    earlier_rules = {rule["id"] for rule in json.loads(EXPORT)["rules"]}
    assert earlier_rules == {key for key, rule in SPEC.rules.items() if not rule.since}


def test_an_amended_size_limits_both_sizes_under_every_reading(tmp_path):
    spec = amended(tmp_path, '{id: loop.size.range, range: "[0, 2^20)"}')
    assert spec.amended == ("loop.size.range",)
    for sizes in ((2**20, 1), (1, 2**20), (1, 2**21)):
        assert refused_by_every_reading(spec, st.SetLoopModePara(INBOUND, *sizes))
    assert "open.loop2-size" not in spec.required_readings("2026-11", {})


def test_a_limit_that_is_restated_unchanged_is_required_and_shows_as_amended(tmp_path):
    spec = amended(tmp_path, '{id: loop.size.range, range: "[0, 2^21)"}')
    assert refused_by_every_reading(spec, st.SetLoopModePara(INBOUND, 1, 2**21))
    assert spec.amended == embedded_spec(spec.document, tmp_path).amended == ("open.loop2-size",)


@pytest.mark.slow
def test_an_amended_count_is_required(tmp_path):
    spec = amended(tmp_path, '{id: copy.count.range, range: "[0, 65535]"}')
    assert not requirements_of(predictions([load(65535)], spec, {}, dry=True)).diagnostic
    report = certify(Simple(), spec=spec, only="copy/*/limits/compact/int8/blockCount")
    assert {cause.rule for cause in report.causes} == {"copy.count.range"}


@pytest.mark.slow
def test_amended_types_are_the_only_ones(tmp_path):
    spec = amended(tmp_path, "{id: pad.types, dtypes: [int8_t, half, float, fp8_e5m2_t]}")
    assert not requirements_of(
        predictions([load(dtype="fp8_e5m2_t")], spec, {}, dry=True)
    ).diagnostic
    assert refused_by_every_reading(spec, load(dtype="hifloat8_t"))
    assert certify(ModelDevice(tmp_path), spec=spec, only="copy/padding").verdict == "conformant"


def test_an_amendment_may_still_take_a_reading_away(tmp_path):
    reading = "{unsupported: {en: a, zh: b, says: c, refuses: true}}"
    spec = amended(tmp_path, f"{{id: open.a2-a3, readings: {reading}}}")
    assert spec.amended == ("open.a2-a3",)
    assert list(spec.points["open.a2-a3"].readings) == ["unsupported"]


@pytest.mark.slow
def test_a_whole_export_as_a_folder_is_those_rules(tmp_path):
    (tmp_path / "all.json").write_bytes(EXPORT)
    spec = load_spec(tmp_path)
    assert (spec.digest, spec.amended, spec.editions) == (DIGEST, (), {})
    assert certify(Simple(), spec=spec, tier="smoke").verdict == "conformant"
    assert certify(Simple(NOVEMBER), spec=spec, tier="smoke").verdict == "nonconformant"


def test_the_rules_of_an_untouched_bundle_are_not_amended_and_edited_ones_are():
    document = json.loads(EXPORT)
    assert (embedded(document).digest, embedded(document).amended) == (DIGEST, ())
    for rule in document["rules"]:
        if rule["id"] in ("loop.broadcast", "loop.reset"):
            rule["en"] = "Anything."
    assert embedded(document).amended == ("loop.broadcast", "loop.reset")


def test_present_rules_count_as_amended_without_a_point_or_with_another_edition():
    document = json.loads(msgspec.json.encode(SPEC.document))
    assert embedded(document).amended == ()
    document["rules"] = [rule for rule in document["rules"] if rule["id"] != "open.mul-overflow"]
    document["editions"][0]["readings"]["open.pad-count"] = "to-65535"
    assert embedded(document).amended == ("open.mul-overflow", "original")


def test_later_rules_have_no_effect_under_the_rules_of_a_bundle():
    spec = embedded(json.loads(EXPORT))
    for case in build_cases(SPEC, "smoke", "ascend950"):
        for each in predictions(case.steps, spec, {}):
            assert each.rules() <= spec.rules.keys(), case.id
    wide = st.DataCopyPad(INBOUND, "int8_t", 0, 0, 3, 32, 2**40 - 1)
    assert run([wide], spec=spec).outcomes[0].outside is None
    assert refused_by_every_reading(spec, load(4096))


@pytest.mark.parametrize(
    "point", [key for key, x in SPEC.points.items() if x.since and not x.in_extension]
)
def test_a_later_reading_still_fails_under_the_rules_of_a_bundle(point):
    spec, reading = embedded(json.loads(EXPORT)), list(SPEC.points[point].readings)[1]
    (probe,) = [c for c in build_cases(SPEC, "smoke", "ascend950", ()) if c.rule == point]
    steps = msgspec.to_builtins(probe.steps)
    assert judge(steps, Simple().run(steps), spec=spec) is None
    assert judge(steps, Simple({point: reading}).run(steps), spec=spec)
