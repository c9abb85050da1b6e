"""The change that explains a cause, for each kind of change."""

import re

import numpy as np
import pytest

from ascert.conformance import certify
from ascert.devices.faults import make
from ascert.devices.simple import Simple, ctrl


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "only", "change"),
    [
        ("gm-stride-has-32-bits", "loop/out-to-ub/data-copy", "loop1SrcStride had 32 bits"),
        ("outbound-reset-ignored", "loop/ub-to-out/triples", r"ResetLoop\S* had not been called"),
        ("set-never-clears", "ctrl/set", "SetCtrlSpr could set bits but not clear them"),
        (
            "init-keeps-bit-50",
            ["ctrl/init", "ctrl/tour", "cast/triples/nan-saturation", "cast/triples/global"],
            r"InitSocState left CTRL\[50\] alone",
        ),
        ("loop-strides-are-gaps", "loop/out-to-ub/data-copy", None),
    ],
)
def test_a_change_is_named_only_if_it_gives_the_answers(fault, only, change):
    as_if = certify(make(fault), only=only).causes[0].as_if
    assert re.fullmatch(change, as_if.in_("en")) if change else as_if is None


def test_a_change_may_hold_only_under_the_condition():
    (cause,) = certify(make("saturation-keeps-inf"), only="cast/float-to-bfloat16").causes
    assert "value=inf" in cause.terms
    assert cause.as_if.in_("en") == "CTRL[48] were 1"


def test_a_fault_in_ctrl_is_one_cause_whichever_call_shows_it():
    only = ["ctrl/setter", "atomic/triples"]
    report = certify(make("atomic-type-resets-operation"), only=only)
    (cause,) = report.causes
    assert cause.as_if.in_("zh").strip() == "SetAtomicType 向 CTRL[10:9] 写入了 0"
    problems = {case.failure.problem.key for case in report.cases if case.failure}
    assert problems == {"judge.wrong-data", "judge.wrong-value"}


class Truncates(Simple):
    def cast(self, step, src):
        is_rounded = step["roundMode"] in ("RINT", "ROUND", "FLOOR", "CEIL")
        return super().cast(step | {"roundMode": "TRUNC"} if is_rounded else step, src)


def test_an_ignored_round_mode_is_one_cause_across_types_and_modes():
    only = ["cast/float-to-half", "cast/float-to-int32", "cast/int32-to-float"]
    (cause,) = certify(Truncates(), only=only).causes
    assert cause.as_if.in_("en") == "roundMode were TRUNC"
    assert cause.rule.startswith("cast.round.")


@pytest.mark.parametrize(
    ("own", "other", "only"),
    [
        ("bfloat16_t", "half", ["cast/bfloat16-to-int32", "cast/float-to-bfloat16"]),
        ("uint8_t", "int8_t", ["cast/uint8-to-half/plain", "cast/half-to-uint8/rint"]),
    ],
)
def test_a_type_taken_for_another_is_one_cause_as_source_and_as_result(own, other, only):
    class Confuses(Simple):
        def vector_result(self, step):
            taken = {key: other for key in ("srcType", "dstType") if step.get(key) == own}
            return super().vector_result(step | taken)

    (cause,) = certify(Confuses(), only=only).causes
    assert cause.as_if.in_("en") == f"{own} were {other}"


class Inverts(Simple):
    def __init__(self, inverted):
        super().__init__()
        self.inverted = inverted

    def bit(self, number):
        return super().bit(number) != (number == self.inverted)


def test_an_inverted_bit_is_named_though_it_misleads_the_probes():
    only = ["cast/float-to-bfloat16", "cast/bfloat16-to-e8m0"]
    cause = certify(Inverts(48), only=only).causes[0]
    assert cause.as_if.in_("en") == "CTRL[48] were inverted"


@pytest.mark.slow
def test_an_inverted_bit_is_one_cause_whichever_value_it_has():
    (cause,) = certify(Inverts(50), only="cast", tier="smoke").causes
    assert cause.as_if.in_("en") == "CTRL[50] were inverted"
    assert cause.rule == "ctrl.field.nan-saturation"


@pytest.mark.slow
def test_a_bit_read_in_place_of_another_is_named():
    class Misreads(Simple):
        def bit(self, number):
            return super().bit(48 if number == 59 else number)

    cause = certify(Misreads(), only="cast", tier="smoke").causes[0]
    assert cause.as_if.in_("en") == "CTRL[48] were read in place of CTRL[59]"


def test_two_swapped_codes_are_one_cause():
    class Swaps(Simple):
        def atomic(self):
            found = super().atomic()
            return found and ({"Max": "Min", "Min": "Max"}.get(found[0], found[0]), found[1])

    (cause,) = certify(Swaps(), only="atomic/triples").causes
    assert cause.as_if.in_("en") == "the values 1 and 2 of CTRL[10:9] were swapped"


@pytest.mark.parametrize(
    ("taken", "change"),
    [
        ({"FLOOR": "CEIL", "CEIL": "FLOOR"}, "the values CEIL and FLOOR of roundMode were swapped"),
        ({"FLOOR": "CEIL"}, "roundMode were CEIL"),
    ],
)
def test_round_modes_are_swapped_only_if_each_is_taken_for_the_other(taken, change):
    class Confuses(Simple):
        def cast(self, step, src):
            mode = step["roundMode"]
            return super().cast(step | {"roundMode": taken.get(mode, mode)}, src)

    (cause,) = certify(Confuses(), only=["cast/float-to-half", "cast/float-to-int32"]).causes
    assert cause.as_if.in_("en") == change


def _zero_at(lanes):
    def spoil(bits):
        bits[lanes] = 0
        return bits

    return spoil


def _odd_lanes_positive(bits):
    bits[1::2] &= 0x7FFF
    return bits


def _swap_pairs(bits):
    even = bits.size // 2 * 2
    bits[:even] = bits[:even].reshape(-1, 2)[:, ::-1].ravel()
    return bits


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("spoil", "change"),
    [
        (lambda bits: bits & 0xFFFB, "bit 2 of each result were always 0"),
        (lambda bits: bits | 0x0100, "bit 8 of each result were always 1"),
        (_odd_lanes_positive, "bit 15 of results 1, 3 and so on were always 0"),
        (_zero_at(slice(37, None, 128)), "results 37, 165 and so on were always 0"),
        (_zero_at(slice(-1, None)), "the last result of a call were always 0"),
        (lambda bits: bits.byteswap(), "the bytes of each result were reversed"),
        (_swap_pairs, "the results of each pair were swapped"),
    ],
)
def test_miswired_results_are_one_cause_whatever_values_they_spoil(spoil, change):
    class Miswired(Simple):
        def vector_result(self, step):
            result = super().vector_result(step)
            is_hit = (step["op"], step.get("dtype")) == ("Mul", "half")
            return spoil(result.view("u2").copy()) if is_hit else result

    (cause,) = certify(Miswired(), only=["arith/mul/half", "arith/add/half"]).causes
    assert cause.as_if.in_("en") == change
    assert not re.search("[a-z]", cause.as_if.in_("zh"))


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("op", "field", "only", "change"),
    [
        ("Cast", "src", "cast/half-to-uint8", "bit 0 of each input were always 0"),
        ("Sub", "src1", "arith/sub/half", "bit 0 of operand 2 were always 0"),
    ],
)
def test_a_stuck_bit_of_an_operand_is_one_cause(op, field, only, change):
    class Miswired(Simple):
        def vector_result(self, step):
            if step["op"] == op and step.get("srcType", step.get("dtype")) == "half":
                bits = np.frombuffer(bytes.fromhex(step[field]), "u2")
                step = step | {field: (bits & 0xFFFE).tobytes().hex()}
            return super().vector_result(step)

    (cause,) = certify(Miswired(), only=only).causes
    assert cause.as_if.in_("en") == change


def test_an_op_taken_for_another_is_one_cause():
    class Adds(Simple):
        def vector_result(self, step):
            return super().vector_result(step | {"op": "Add"} if step["op"] == "Sub" else step)

    (cause,) = certify(Adds(), only=["arith/sub/half", "arith/mul/half"], tier="smoke").causes
    assert cause.as_if.in_("en") == "Sub were Add"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("op", "field", "taken", "change"),
    [
        ("SetLoopModePara", "loop2Size", lambda n: n - (n > 1), "were one less"),
        ("DataCopy", "blockCount", lambda n: n - (n > 1), "were one less"),
        ("SetLoopModePara", "loop1DstStride", lambda n: n // 32, "were divided by 32"),
        ("DataCopyPad", "dst", lambda n: n & ~31, "were rounded down to a multiple of 32"),
        ("DataCopyPad", "blockLen", lambda n: n + 31 & ~31, "were rounded up to a multiple of 32"),
    ],
)
def test_a_miscalculated_count_or_distance_is_named(op, field, taken, change):
    class Miscalculates(Simple):
        def execute(self, step):
            is_hit = (step["op"], step.get("type")) == (op, "UB_TO_OUT") and field in step
            return super().execute(step | {field: taken(step[field])} if is_hit else step)

    report = certify(Miscalculates(), profile="loop", level="functional")
    assert report.causes[0].as_if.in_("en") == f"{field} {change}"


@pytest.mark.slow
@pytest.mark.parametrize(("bit", "value"), [(59, 1), (60, 0)])
def test_a_wrong_value_at_power_on_is_told_from_a_wrong_default(bit, value, monkeypatch):
    class StartsWrong(Simple):
        def power_on(self):
            super().power_on()
            self.ctrl ^= 1 << bit

    only = ["ctrl", "cast/restore", "arith/restore"]
    (cause,) = certify(StartsWrong(), only=only).causes
    assert cause.as_if.in_("en") == f"CTRL[{bit}] were {value} at power-on"
    assert cause.rule == "ctrl.power-on"
    monkeypatch.setattr(ctrl, "DEFAULT", ctrl.DEFAULT ^ 1 << bit)
    (cause,) = certify(Simple(), only=only).causes
    assert cause.as_if.in_("en") == f"the default of CTRL[{bit}] were {value}"
