"""Each structured field of each rule is changed in turn. It must take effect or be refused."""

import json
from collections import defaultdict
from functools import cache
from itertools import chain
from typing import get_args

import msgspec
import pytest

from ascert.conformance.cases import build_cases, stated_limits
from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.judging.session import starting_readings
from ascert.conformance.results import Scope
from ascert.model.device import reply_to
from ascert.model.prediction import predictions
from ascert.reports.spec_tables import spec_text
from ascert.spec import schema
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE
from ascert.spec.fields import GLOBAL, HIFLOAT8
from ascert.spec.language import UserError
from ascert.spec.loader import load_spec
from ascert.spec.paths import INBOUND, INTO_L1
from ascert.spec.protocol import MAIN_PRODUCT, full_hello

SPEC = load_spec()
PROSE = {"id", "en", "zh", "source", "evidence", "says"}
# For a field that is empty or holds a word, the values to try.
OTHER_VALUES = {
    "kind": ["behaviour", "amount"],
    "since": ["", "1.3"],
    "extension": ["", "cube"],
    "untested": [None, {"en": "Nothing shows it.", "zh": "无法观察。"}],
    "about": [None, "loop.paths"],
    "depends_on": [None, GLOBAL, HIFLOAT8],
    "results": ["float", "integer", "any"],
    "satMode": [None, "SAT", "NO_SAT"],
    "range": ["[0, 5]"],
    "multiple_of": [64, "element"],
    "param": ["loop1Size"],
    "name": ["other"],
    "rule": ["pad.length.range"],
}
# For a list, what may be added to it.
FURTHER_ITEMS = {
    "calls": ["DataCopy", "DataCopyPad", "SetPadValue", "Add", "Cast", "read"],
    "params": ["blockCount", "loop1Size", "srcStride"],
    "dtypes": ["int8_t", "half", "float", "fp8_e5m2_t", "uint64_t"],
    "products": ["atlas-training"],
    "modes": list(get_args(st.RoundMode)),
    "src": list(SIZE),
    "dst": list(SIZE),
}
FURTHER_ITEMS |= dict.fromkeys(get_args(st.Direction), FURTHER_ITEMS["params"])
# Programs for what no fixed case shows.
BYTE = "38"
EXTRA_PROGRAMS = [
    [st.Read("GM", 0, SPEC.amounts["limit.read"])],
    [st.Fill("GM", 0, SPEC.amounts["limit.bytes"], 0)],
    [st.SetLoopModePara(INBOUND, 2048, 2048), st.DataCopy(INBOUND, "half", 0, 0, 1, 1)],
    [st.Mmad("int8_t", "int8_t", 256, 256, 256, BYTE * 65536, BYTE * 65536)],
]


def plain(value):
    """As a rule file has it, with every default spelt out."""
    if isinstance(value, msgspec.Struct):
        return {name: plain(item) for name, item in msgspec.structs.asdict(value).items()}
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, tuple) else value


def changes(name, value):
    """Each copy of `value` with one thing changed, and the names on the way to that thing."""
    if isinstance(value, bool):
        yield (name,), not value
    elif name in OTHER_VALUES:
        yield from (((name,), other) for other in OTHER_VALUES[name] if other != value)
    elif isinstance(value, int):
        yield (name,), value // 2 if value > 1 else 1 - value
    elif isinstance(value, str):
        yield (name,), "UB_TO_OUT" if value == INBOUND else "int16_t"
    elif isinstance(value, list):
        for at, item in enumerate(value):
            yield (name, f"without {at}"), value[:at] + value[at + 1 :]
            for place, other in changes(at, item) if not isinstance(item, str) else ():
                yield (name, *place), [*value[:at], other, *value[at + 1 :]]
        further = [item for item in FURTHER_ITEMS.get(name, ()) if item not in value]
        yield from (((name, f"with {item}"), [*value, item]) for item in further[:3])
    else:
        is_record = "en" in value or "rule" in value or "src" in value
        for key in (key for key in value if key not in PROSE):
            # A support table is merged with the bundled one, so a row cannot be left out.
            if not is_record and name != "products":
                yield (name, f"without {key}"), {k: v for k, v in value.items() if k != key}
            for place, other in changes(key, value[key]):
                yield (name, *place), value | {key: other}


@cache
def cases_by_rule():
    """The programs that a tier may hold, under their label and each rule that a dry run records."""
    labelled, recorded = defaultdict(list), defaultdict(list)
    for product in SPEC.products:
        for case in build_cases(SPEC, "standard", product, None, st.EXTENSIONS, ranked=False):
            labelled[case.rule].append((case.steps, product))
            for rule in next(predictions(case.steps, SPEC, {}, product, dry=True)).rules():
                recorded[rule].append((case.steps, product))
    return labelled, recorded


def one_call_each(spec):
    """Under each code of each field: a read, a matrix product, and each Cast of NaN and Inf."""
    for field in spec.fields.values():
        for code in field.codes:
            write = [st.SetCtrlSpr(*field.bits, code), st.GetCtrlSpr(*field.bits)]
            yield [st.GetCtrlSpr(*field.bits), *write]
            yield [*write, st.Mmad("fp8_e5m2_t", "fp8_e5m2_t", 1, 1, 1, BYTE, BYTE)]
            for (src, dst), (modes, takes_sat_mode) in spec.casts.items():
                data = "ff" * SIZE[src] + "00" * (SIZE[src] - 2) + "807f"[-2 * SIZE[src] :]
                cast = st.Cast(srcType=src, dstType=dst, roundMode=modes[0], src=data)
                for mode in ("SAT", "NO_SAT") if takes_sat_mode else ["UNKNOWN"]:
                    yield [*write, msgspec.structs.replace(cast, satMode=mode)]


def programs_for(rule, *specs):
    """Lazily, with the likeliest first, since the first program that shows a change is enough."""
    if rule.id.startswith("limit."):
        yield from ((program, MAIN_PRODUCT) for program in EXTRA_PROGRAMS)
    if isinstance(rule, schema.ParameterRule):
        for spec in specs:
            stated_limits.add_cases(builder := CaseBuilder(spec, "smoke", MAIN_PRODUCT))
            cases = stated_limits.useful_cases(builder)
            yield from ((case.steps, MAIN_PRODUCT) for case in cases)
    if isinstance(rule, schema.FieldRule | schema.SaturationRule):
        for setup in ([], [st.SetCtrlSpr(*SPEC.fields[GLOBAL].bits, 0)]):
            yield from ((setup + program, MAIN_PRODUCT) for program in one_call_each(SPEC))
    if isinstance(rule, schema.TypesRule | schema.OpenPoint | schema.RangeRule):
        for dtype in SIZE:
            calls = [st.SetPadValue(dtype, 0), st.DataCopyPad(INBOUND, dtype, 0, 0, 1, 8)]
            calls += [st.DataCopyPad(INBOUND, dtype, 0, 0, 1, 8, paddingValue=99)]
            calls += [st.DataCopy(INBOUND, dtype, 0, 0, 1, 99)]
            calls += [op(INTO_L1, dtype, 0, 0, 99, 8) for op in (st.DataCopy, st.DataCopyPad)]
            calls += [st.SetAtomicAdd(dtype), st.CopyOut("L0C", dtype, 0, BYTE * 32)]
            for op in st.ops_in("elementwise"):
                operands = {name: "" if name in op.vectors else 0 for name in op.operands}
                calls.append(op.step(dtype=dtype, **operands))
            yield from (([call], MAIN_PRODUCT) for call in calls)
    if isinstance(rule, schema.SupportRule) or getattr(rule, "products", ()):
        calls = [st.SetCtrlSpr(48, 48, 1), st.ResetLoopModePara(INBOUND)]
        yield from (([call], product) for call in calls for product in SPEC.products)
    labelled, recorded = cases_by_rule()
    yield from chain(labelled[rule.id], labelled[getattr(rule, "about", None)], recorded[rule.id])


def behaviour(spec, program, product, dry):
    """Under each open reading, what is replied, refused and left unjudged. No prose is in it."""
    seen = []
    for run in predictions(program, spec, {}, product, dry):
        replies = list(map(reply_to, run.outcomes))
        for outcome, reply in zip(run.outcomes, replies, strict=True):
            broken = [(each.kind, each.params) for each in outcome.violations]
            seen.append((reply.get("data"), reply.get("value"), broken, bool(outcome.outside)))
    return seen


def may_be_required_without_checks(spec, point, reading):
    hello = msgspec.structs.replace(full_hello("unchecked"), checks=False)
    try:
        return bool(starting_readings(spec, hello, Scope(pinned={point: reading})))
    except UserError:
        return False


def says_the_same(rule, place):
    """Whether the change only spells out what the rule says already."""
    added = str(place[-1]).removeprefix("with ")
    if "limits" not in place:
        return added in rule.ops
    limit = rule.readings[place[1]].limits[place[3]]
    limited = SPEC.rules[limit.rule]
    params = limited.all_params() if isinstance(limited, schema.RangeRule) else ()
    return added in getattr(limited, "dtypes", ()) or (added,) in (limited.calls, params)


def has_effect(rule, place, before, after):
    if place[-1] in ("untested", "less_favoured"):
        return spec_text(before, "en", [rule.id]) != spec_text(after, "en", [rule.id])
    if place[-1] == "refuses":
        allowed = [may_be_required_without_checks(s, rule.id, place[1]) for s in (before, after)]
        return allowed[0] != allowed[1]
    dry = rule.id.startswith("limit.")
    return any(
        behaviour(before, *each, dry) != behaviour(after, *each, dry)
        for each in programs_for(rule, after, before)
    )


@pytest.mark.mostly_slow
@pytest.mark.parametrize("rule", SPEC.rules.values(), ids=lambda rule: rule.id)
def test_a_change_to_any_field_takes_effect_or_is_refused(rule, tmp_path):
    def load(**stated):
        document = {"format": 1, "rules": [{"id": rule.id, **stated}]}
        (tmp_path / "chip.json").write_text(json.dumps(document))
        return load_spec(tmp_path)

    fields = plain(rule) | {"kind": rule.__struct_config__.tag}
    # Some ranges span the parameter's whole C type, so what they apply to shows only once narrowed.
    base = {"range": "[0, 64]"} if isinstance(rule, schema.RangeRule) else {}
    without_effect, tried = [], 0
    for name in fields.keys() - PROSE:
        before = load(**{name: fields[name]} | base)
        for place, value in changes(name, fields[name]):
            tried += 1
            try:
                after = load(**base | {name: value})
            except UserError:
                continue
            if not says_the_same(rule, place) and not has_effect(rule, place, before, after):
                without_effect.append(place)
    assert tried >= 6
    assert not without_effect, str(without_effect)
