from pathlib import Path

import pytest
from fake_devices import Skips
from hypothesis import given, settings
from hypothesis import strategies as hs
from hypothesis.errors import Unsatisfiable
from offline_kit import FAULT
from partial_devices import Partial, target

from ascert.conformance import judge, load_report
from ascert.conformance.running.tester import NotJudged, Tester
from ascert.conformance.running.worker import Worker
from ascert.conformance.selection import names_used_by
from ascert.devices.transport.inprocess import InProcessLink
from ascert.fuzz.batch import capabilities_of
from ascert.fuzz.generate import numbered_program
from ascert.spec.loader import load_spec
from ascert.spec.protocol import full_hello

SPEC = load_spec()
COMPUTING = {"Cast", "Add", "Sub", "Mul", "Mmad"}
COPIES = {"DataCopy", "DataCopyPad"}


def names_in_programs(only=(), exclude=()):
    caps = capabilities_of(SPEC, full_hello(""), (only, exclude))
    programs = [numbered_program(caps, 1, number) for number in range(30)]
    return [{name for step in steps for name in names_used_by(step, SPEC)} for steps in programs]


@pytest.mark.parametrize(
    ("area", "wanted", "unwanted"),
    [
        ("loop", {"SetLoopModePara", "ResetLoopModePara"}, {*COMPUTING, "SetCtrlSpr", "atomics"}),
        ("copy", {*COPIES, "SetPadValue"}, {*COMPUTING, "SetLoopModePara", "SetCtrlSpr"}),
        ("atomic", {"atomics", "CopyOut"}, {*COMPUTING, "SetLoopModePara"}),
        ("ctrl", {"SetCtrlSpr", "GetCtrlSpr"}, {*COMPUTING, *COPIES}),
        ("cast/float-to-half/rint", {"half"}, {*COPIES, "Add", "int8_t", "atomics"}),
        ("mmad", {"Mmad"}, {*COPIES, "Cast", "Add"}),
    ],
)
def test_the_generator_is_aimed(area, wanted, unwanted):
    programs = names_in_programs(only=(area,))
    assert sum(bool(names & wanted) for names in programs) >= 27
    assert not any(names & unwanted for names in programs)


def test_the_generator_avoids_what_is_excluded():
    used = set().union(*names_in_programs(exclude=("uses:atomics", "uses:Compact", "mmad")))
    assert not used & {"atomics", "Compact", "Mmad"} and used >= {"SetCtrlSpr", *COPIES, "Cast"}


@pytest.mark.slow
def test_a_block_without_atomics_is_fuzzed_whatever_its_corpus_holds(cli):
    fuzz = ("fuzz", "--seed", 1, "--programs", 60, "--out", "o")
    assert cli(*fuzz, "--only", "atomic")[0] == 0
    code, text = cli(*fuzz, "--target", target("NoAtomics"), "--exclude", "uses:atomics")
    assert code == 0 and "excluding uses:atomics" in text
    assert load_report("o").qualifiers == ["narrowed"]


@pytest.mark.slow
@pytest.mark.unmeasured
def test_a_fault_is_found_in_its_area_alone_and_shards_merge(cli):
    fuzz = ("fuzz", "--programs", 60, "--target", f"fault:{FAULT}", "--fail-fast")
    assert cli(*fuzz, "--only", "loop")[0] == 1
    for number in "12":
        assert cli(*fuzz, "--only", "copy", "--shard", f"{number}/2", "--out", number)[0] == 0
    assert cli("merge", "1", "2", "--out", "o")[0] == 0


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("--only", "lop"), "Did you mean `loop`"),
        (("--exclude", "loop/out-to-ub/limits"), "no case id"),
        (("--only", "atomic", "--exclude", "uses:atomics"), "leave nothing"),
        (("--only", "cast", "--target", target("DmaOnly")), "leave nothing"),
    ],
)
def test_a_scope_that_cannot_be_searched_is_an_error(cli, arguments, said):
    code, text = cli("fuzz", "--programs", 1, *arguments)
    assert code == 2 and said in text


@pytest.mark.unmeasured
def test_a_top_level_only_does_not_reach_the_fuzzer(cli):
    Path("ascert.toml").write_text('only = ["ctrl/set"]')
    assert cli("fuzz", "--programs", 1, "--out", "o")[0] == 0
    assert load_report("o").scope.only == ()


class SkipsOddBits(Partial):
    def run(self, steps):
        return Skips().run(steps) if steps[0].get("startBit", 0) % 2 else super().run(steps)


def checker(device):
    return Tester(Worker(InProcessLink(device), SPEC)).check


def get(bit):
    return [{"op": "GetCtrlSpr", "startBit": bit, "endBit": bit}]


def judged_by_hand(device):
    def check(steps):
        assert judge(steps, device.run(steps)) is None

    return check


@pytest.mark.parametrize("route", [checker, judged_by_hand])
def test_hypothesis_discards_what_the_device_skips(route):
    judged = []

    @settings(max_examples=20)
    @given(bit=hs.integers(0, 9))
    def run(check, bit):
        check(get(bit))
        judged.append(bit)

    run(route(SkipsOddBits()))
    assert set(judged) == {0, 2, 4, 6, 8}
    with pytest.raises(Unsatisfiable):
        run(route(Skips()))


def test_outside_hypothesis_a_skip_is_raised():
    with pytest.raises(NotJudged):
        checker(Skips())(get(0))
