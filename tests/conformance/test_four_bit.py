"""The extension `four-bit` against devices: what passes, what is blamed, and what is sent."""

import re

import numpy as np
import pytest
from fake_devices import Declaring

from ascert.conformance import certify
from ascert.conformance.cases.sweeps import every_sweep, input_count, program_for
from ascert.conformance.coverage.stimulus import StimulusMeter
from ascert.conformance.diagnosis.simplify import simpler_steps, single_elements
from ascert.conformance.programs.choices import SeededChoices
from ascert.devices.simple import Simple
from ascert.fuzz.generate import numbered_program
from ascert.fuzz.mutation import mutant, parent_of
from ascert.fuzz.strategies import capabilities_for
from ascert.spec import steps as st
from ascert.spec.dtypes import CORE_DTYPES, FOUR_BIT_DTYPES, FP4_DTYPES, has_four_bits
from ascert.spec.loader import load_spec
from ascert.spec.program import parse_steps

pytestmark = pytest.mark.unmeasured

SPEC = load_spec()
PAIRS = [pair for pair in SPEC.casts if has_four_bits(*pair)]
IN_EACH_NIBBLE = "cast/*/both-nibbles"


class Tampered(Simple):
    """`change` gets each 4-bit Cast with its result, and gives the codes to answer."""

    def __init__(self, change):
        super().__init__()
        self.change = change

    def cast_four_bit(self, step, src):
        result = super().cast_four_bit(step, src)
        return self.change(step, result.view(f"u{result.itemsize}"))


def any_zero(step, codes):
    if step["srcType"] not in FP4_DTYPES and step["dstType"] not in FP4_DTYPES:
        return codes
    sign = 8 if codes.itemsize == 1 else 0x8000
    signs = np.random.default_rng(codes.size).choice([0, sign], codes.size)
    return np.where(codes & (sign - 1), codes, signs).astype(codes.dtype)


def sign_extended(step, codes):
    return np.where(codes & 8, codes | 0xF0, codes) if step["dstType"] == "int4b_t" else codes


def second_of_a_pair_is_positive(step, codes):
    return codes & np.resize(np.uint8([15, 7]), codes.size) if codes.itemsize == 1 else codes


def test_the_sign_of_a_zero_to_or_from_fp4_is_never_judged():
    report = certify(Tampered(any_zero), only=["cast/*e2m1*", "cast/*e1m2*", "cast/four-bit"])
    assert (report.verdict, report.extensions["four-bit"]) == ("conformant", "passed")


@pytest.mark.slow
def test_a_sign_extended_int4_is_blamed_on_the_nibble_and_shrunk_to_one_pair():
    report = certify(Tampered(sign_extended), only=IN_EACH_NIBBLE, tier="full")
    (cause,) = report.causes
    assert (cause.rule, report.extensions["four-bit"]) == ("cast.four-bit.nibble", "failed")
    (call,) = cause.failure.calls
    assert re.search(r"src=\w{8}\)$", call)


def test_a_fault_in_one_half_of_a_byte_is_put_down_to_that_half():
    report = certify(Tampered(second_of_a_pair_is_positive), only=IN_EACH_NIBBLE, tier="full")
    conditions = [each for cause in report.causes for each in cause.conditions]
    assert conditions
    assert all("nibble=high" in condition.terms for condition in conditions)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("limit", "sent"),
    [
        ({"dtypes": [*CORE_DTYPES]}, set()),
        ({"dtypes": ["int4b_t", "half"]}, {"int4b-to-half", "half-to-int4b"}),
        ({"casts": [["fp4_e1m2_t", "bfloat16_t", ["UNKNOWN"]]]}, {"e1m2-to-bfloat16"}),
    ],
)
def test_dtypes_and_casts_narrow_it(limit, sent):
    report = certify(Declaring(**limit), only=IN_EACH_NIBBLE, tier="full")
    own = [case for case in report.cases if case.id.endswith("both-nibbles")]
    assert {case.id.split("/")[1] for case in own if case.status == "pass"} == sent
    assert (len(own), report.verdict) == (len(PAIRS), "incomplete")


def test_every_generated_mutated_and_shrunk_step_is_well_formed():
    narrow = {"dtypes": [*FOUR_BIT_DTYPES, "int8_t", "int16_t", "half", "bfloat16_t"]}
    ops = ["Cast", "Add", "SetCtrlSpr", "SetPadValue", "DataCopy", "write", "read"]
    caps = capabilities_for(Simple().hello() | narrow | {"ops": ops}, SPEC)
    programs = [numbered_program(caps, 1, number) for number in range(250)]
    parents, choices = list(map(parent_of, programs)), SeededChoices(2)
    programs += [mutant(caps, choices, *map(choices.pick, [parents] * 2)) for _ in range(400)]
    steps = [step for program in programs for step in program or ()]
    casts = [step for step in steps if has_four_bits(*st.types_in(step))]
    assert {(step.srcType, step.dstType) for step in casts} == set(PAIRS)
    for step in (step for step in casts if len(step.src) < 400):
        steps += [*simpler_steps(step), *single_elements(step, 1)]
    assert parse_steps(steps) == steps


def test_a_sweep_has_each_code_once_and_shows_an_input_in_its_pair():
    sweeps = {case.id: case for case in every_sweep(SPEC, ["four-bit"])}
    widening, narrowing = (
        sweeps[f"cast/{name}/plain/power-on"] for name in ("e1m2-to-bfloat16", "int16-to-int4b")
    )
    assert program_for(widening, 0, input_count(widening))[-1].src == bytes(range(16)).hex()
    assert [program_for(narrowing, at, 1)[-1].src for at in (8, 9)] == ["08000900"] * 2


def test_cover_counts_the_extension_of_a_program_that_has_such_a_cast():
    meter = StimulusMeter(SPEC)
    meter.add_program([st.Cast(srcType="int4b_t", dstType="half", src="0108")], [], "program")
    assert meter.extensions_used == {"four-bit"}
    assert any(name.startswith("cast.four-bit.exact/packed-byte/") for name in meter.hit)
