"""The bins of arguments: each side of each limit, each way to be refused, and CTRL's accessors."""

from collections.abc import Collection, Iterator
from itertools import combinations, product

from ascert.conformance.coverage.cross import Axes, Cross, Point, Unless, path_of
from ascert.conformance.programs.boundaries import bad_path_codes, further_paths, is_unchecked
from ascert.conformance.programs.calls import (
    ONE_TYPE_OF_EACH_SIZE,
    PAD_STYLES,
    STYLES,
    copy_call,
    types_without_padding,
)
from ascert.model.constraints import constraints
from ascert.model.ctrl import layout_of
from ascert.model.features.limits import KEY_BITS, OVERRUN_BITS, limit_marks
from ascert.model.features.registers import BAD_BITS, OVERSIZE, WORD_WIDTHS, near_misses
from ascert.model.features.shape import AXES
from ascert.spec import steps as st
from ascert.spec.dtypes import CORE_DTYPES, SIZE, short_name
from ascert.spec.fields import ATOMIC_OP, ATOMIC_TYPE, FLOAT_SATURATION, GLOBAL
from ascert.spec.paths import CORE_PATHS, PATHS, Direction
from ascert.spec.rulebook import Spec

_NEAREST = ("max", "above-max", "widest", "above-widest", "below-min", "off-by-1")


def crosses(spec: Spec, extensions: Collection[str]) -> Iterator[Cross]:
    yield from limits(spec, CORE_PATHS)
    yield from _refused_copies(spec)
    yield from _accessors(spec)


def _rule_of_limit(point: Point) -> str:
    return point["limit"].partition(":")[0]


def _marks(spec: Spec, step: st.SetLoopModePara | st.Copy, style: str = "") -> list[str]:
    op, found = st.op_name(step), []
    assert not isinstance(step.type, int)
    for each in constraints(spec, op, step.type, getattr(step, "dtype", None)):
        if style not in STYLES or not is_unchecked(style, each):
            labels = limit_marks(each, op, each.low_for(step))
            found += [f"{each.rule.id}:{each.param}:{label}" for label in labels]
    return found


def limits(spec: Spec, paths: Collection[Direction]) -> Iterator[Cross]:
    def nearest(rows: list[tuple[str, ...]], *labels: str) -> list[tuple[str, ...]]:
        return [row for row in rows if row[-1].rpartition(":")[2] in labels]

    rows: list[tuple[str, ...]] = []
    for path in paths:
        rows += [("SetLoopModePara", path, x) for x in _marks(spec, st.SetLoopModePara(path))]
    yield Cross("limit", _rule_of_limit, "checked", {"style path limit": _without_inner_bits(rows)})
    yield Cross("limit-by-bit", _rule_of_limit, "checked", {"style path limit": _inner_bits(rows)})
    further = [
        (row[0], str(code), row[2])
        for code, like in further_paths(spec, "SetLoopModePara").items()
        for row in nearest(rows, *_NEAREST)
        if row[1] == like
    ]
    yield Cross("limit-of-further-path", _rule_of_limit, "checked", {"style path limit": further})
    strides = [row for row in nearest(rows, "above-max", "off-by-1") if "Stride" in row[-1]]
    axes: Axes = {"style path limit": strides, "loop-sizes": ("0x0", "1x1", "1xn", "nx1")}
    yield Cross("limit-unused", "loop.unused-stride", "checked", axes)

    sized: list[tuple[str, ...]] = []
    plain: dict[tuple[str, ...], None] = {}
    for path, style, dtype in product(paths, STYLES, ONE_TYPE_OF_EACH_SIZE):
        step = copy_call(path, style, 1, ub=0, gm=0, length=SIZE[dtype], dtype=dtype)
        marks = _marks(spec, step, style)
        if dtype == ONE_TYPE_OF_EACH_SIZE[0]:
            usual = _by_parameter(spec, step)
        plain |= dict.fromkeys((style, path, mark) for mark in marks)
        varying = {
            key for key, limit in _by_parameter(spec, step).items() if usual.get(key) != limit
        }
        sized += [
            (style, path, str(SIZE[dtype]), mark)
            for mark in marks
            if mark.rpartition(":")[0] in varying
        ]
    # A device that accepts too high a count moves many blocks, so only the nearest is tried.
    rows = [
        row for row in plain if ":blockCount:bit-" not in row[-1] and not row[-1].endswith("widest")
    ]
    yield Cross(
        "copy-limit", _rule_of_limit, "checked", {"style path limit": _without_inner_bits(rows)}
    )
    yield Cross(
        "copy-limit-by-bit", _rule_of_limit, "checked", {"style path limit": _inner_bits(rows)}
    )
    changed = dict.fromkeys(
        (*row[:2], row[2].split(":")[1])
        for row in nearest(rows, "above-max", "off-by-1")
        if "blockCount" not in row[2]
    )
    yield Cross(
        "after-valid", "call.error-report", "refused", {"style path last-differs-in": changed}
    )
    axes = {
        "path": [path for path in paths if not PATHS[path].settled_only],
        "style": STYLES,
        "last-differs-in": ["nothing"],
        "broken": ["memory.ub", "open.gm-start"],
    }
    yield Cross("same-call", "call.error-report", "refused", axes)
    axes = {
        "style path element-bytes limit": [
            row for row in sized if "paddingValue:bit" not in row[-1]
        ]
    }
    yield Cross("limit-by-type", _rule_of_limit, "checked", axes)
    invalid = nearest(list(plain), "above-max", "below-min", "off-by-1")
    axes = {
        "style path limit": [row for row in invalid if "wide" not in row[-1]],
        "looped": ["yes"],
    }
    yield Cross("limit-in-loop", _rule_of_limit, "checked", axes)


def _inner_bits(rows: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    bits = [(row, row[-1].partition(":bit-")[2]) for row in rows]
    return [row for row, bit in bits if bit and int(bit) not in KEY_BITS]


def _without_inner_bits(rows: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    inner = set(_inner_bits(rows))
    return [row for row in rows if row not in inner]


def _by_parameter(spec: Spec, step: st.Copy) -> dict[str, tuple[int, ...]]:
    found = constraints(spec, st.op_name(step), step.type, step.dtype)
    return {f"{each.rule.id}:{each.param}": (each.high, each.multiple) for each in found}


def _refused_copies(spec: Spec) -> Iterator[Cross]:
    def rule(point: Point) -> str:
        return point["broken"]

    ways = ["just", *(f"wraps-2^{bit}" for bit in OVERRUN_BITS)]
    parts = ("address", "length", "blocks", "padding", "loop1", "loop2")
    yield Cross(
        "overrun",
        "memory.ub",
        "refused",
        {"path": CORE_PATHS, "style": STYLES, "overrun": map(":".join, product(parts, ways))},
        {
            "too-small-to-wrap": lambda p: (
                p["overrun"] == "length:wraps-2^32" or p["overrun"].startswith("padding:wraps")
            ),
            "no-padding": lambda p: (
                p["overrun"].startswith("padding")
                and (p["style"] != "normal" or not path_of(p).pads)
            ),
        },
    )
    sums = product(map("+".join, (*combinations(AXES, 2), AXES)), ("nested", "interleaved"))
    axes: Axes = {"path": CORE_PATHS, "style": STYLES, "overrun": map(":".join, sums)}
    unless: Unless = {
        "compact-is-dense": lambda p: (
            (p["style"] == "compact" and p["overrun"].count("+") == 1)
            and p["overrun"].startswith("blocks")
            and p["overrun"].endswith("interleaved")
        )
    }
    yield Cross("overrun-by-sum", "memory.ub", "refused", axes, unless)
    axes = {"path": CORE_PATHS, "style": STYLES, "broken": ("open.gm-start", "loop.start.aligned")}
    yield Cross("start-in-loop", rule, "refused", axes)
    foreign = [short_name(t) for t in types_without_padding(spec)]
    yield Cross(
        "type", "pad.types", "checked", {"path": CORE_PATHS, "style": PAD_STYLES, "dtype": foreign}
    )
    further = list(further_paths(spec, "SetLoopModePara"))
    codes = [*further, bad_path_codes(spec, "SetLoopModePara")[0], 128, 255]
    ops = ("SetLoopModePara", "ResetLoopModePara")
    yield Cross("path-code", "loop.type", "refused", {"op": ops, "path": codes})
    # A wrong Set shows where loop mode was off, and a wrong Reset where it was on.
    rows = [
        (op, f"loop:{path}:{was}")
        for op, was in zip(ops, ("off", "on"), strict=True)
        for path in CORE_PATHS
    ]
    yield Cross("path-code-keeps", "loop.paths", "refused", {"path": codes[:-2], "op keeps": rows})
    axes = {"path": CORE_PATHS, "broken": ["open.second-set"], "loop-sizes": ("0x0", "1x1", "nxn")}
    yield Cross("second-set", rule, "refused", axes)


def _accessors(spec: Spec) -> Iterator[Cross]:
    fields = spec.fields.values()
    rule_of = {field.label: field.id for field in fields}
    held = [f"{field.label}:{code}" for field in fields for code in field.codes]
    changes = [
        (field.label, new, f"{field.label}:{old}")
        for field in fields
        for new, old in product(field.codes, repeat=2)
    ]
    yield Cross(
        "change", lambda p: rule_of[p["bits"]], "SetCtrlSpr", {"bits code overwrites": changes}
    )
    kept = next(field.label for field in fields if field.id == FLOAT_SATURATION)
    for op, rule in {"ResetCtrlSpr": "ctrl.reset", "InitSocState": "ctrl.init"}.items():
        unless = {"init-keeps": lambda p: p["op"] == "InitSocState" and kept in p["overwrites"]}
        yield Cross("restore", rule, "read", {"op": [op], "overwrites": held}, unless)
    setters = [op.name for op in st.ops_in("atomic-setter")]
    types = [short_name(dtype) for dtype in CORE_DTYPES]
    taken = [short_name(dtype) for dtype in spec.dtypes(setters[0])]
    yield Cross("setter", "atomic.setters", "read", {"op": setters, "dtype": taken})
    others = [name for name in types if name not in taken]
    yield Cross("setter-type", "atomic.types", "refused", {"op": setters, "dtype": others})
    kept_codes = [f"{spec.fields[key].label}:changed" for key in (ATOMIC_TYPE, ATOMIC_OP)]
    yield Cross(
        "setter-keeps",
        "call.refusal-changes-nothing",
        "refused",
        {"op": setters, "keeps": kept_codes},
    )
    functions = [each for each in held if each.startswith(spec.fields[ATOMIC_OP].label)]
    selecting = [op.name for op in st.ops_in("atomic-setter") if op.function]
    yield Cross("setter-over", "atomic.setters", "read", {"op": selecting, "overwrites": functions})
    in_use = [each for each in held if each.startswith(spec.fields[ATOMIC_TYPE].label)]
    yield Cross(
        "disable", "atomic.disable", "read", {"op": ["DisableDmaAtomic"], "overwrites": in_use}
    )

    misses = ("whole-register", "several-fields", "no-field", "part-of-field", "past-field")
    writers = ("SetCtrlSpr", "ResetCtrlSpr")
    yield Cross("bits", "ctrl.bits", "refused", {"op": writers, "bits": (*BAD_BITS, *misses)})
    near = [f"{field.label}:{how}" for field in fields for how in near_misses(field, 0)]
    yield Cross("near-miss", "ctrl.bits", "refused", {"op": writers, "misses": near})
    taken_bits = {field.bits for field in fields}
    lone = [bit for bit in range(spec.amounts["ctrl.get"]) if (bit, bit) not in taken_bits]
    partial = {"op": writers, "broken": ["open.partial-field"]}
    yield Cross("part-of-field", "open.partial-field", "refused", partial)
    yield Cross("each-bit", "ctrl.bits", "refused", {"op": writers, "lone-ctrl-bit": lone})
    yield Cross("bits", "ctrl.get", "refused", {"op": ["GetCtrlSpr"], "bits": BAD_BITS})
    yield Cross("bits", "ctrl.get", "read", {"op": ["GetCtrlSpr"], "bits": (*rule_of, *misses)})
    width = layout_of(spec).width
    words = [f"{start}+{size}" for size in WORD_WIDTHS for start in range(width - size + 1)]
    yield Cross("word", "ctrl.get", "read", {"word-read": words, spec.fields[GLOBAL].label: (0, 1)})
    reserved = [
        (field.label, code)
        for field in fields
        for code in range(1 << field.width)
        if code not in field.codes
    ]
    rows = [*product(rule_of, OVERSIZE), *reserved]
    yield Cross("value", "ctrl.value", "refused", {"op": ["SetCtrlSpr"], "bits code": rows})
