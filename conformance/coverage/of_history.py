"""The bins of history: what came before a call, and what must outlive it."""

from collections.abc import Collection, Iterator
from itertools import permutations, product

from ascert.conformance.coverage.cross import Axes, Cross, Point
from ascert.conformance.coverage.of_copies import ROUTE_ROWS
from ascert.conformance.programs.arithmetic_operands import siblings_of
from ascert.conformance.programs.calls import STYLES, copy_call
from ascert.conformance.programs.histories import DECIDING, alphabets, every_kind
from ascert.conformance.programs.operations import cast_of
from ascert.model.features.history import EPOCHS, REPEATS, kind_name
from ascert.model.numerics.four_bit import rule_for_pair
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, short_name
from ascert.spec.fields import (
    ATOMIC_OP,
    ATOMIC_TYPE,
    FLOAT_SATURATION,
    GLOBAL,
    HIFLOAT8,
)
from ascert.spec.paths import CORE_PATHS, INBOUND, PATHS
from ascert.spec.rulebook import Spec

_LOOP_FIELDS = st.SetLoopModePara.__struct_fields__[1:]


def crosses(spec: Spec, extensions: Collection[str]) -> Iterator[Cross]:
    yield from _one_change(spec, extensions)
    yield from _sequences()
    yield from _lasting_state(spec)


def rule_of_kind(point: Point) -> str:
    kind = point["kind"].partition(":")[0]
    rules = {"copy": "loop.persists", "CopyOut": "copy-out.operands", "Cast": "cast.pairs"}
    rules |= {"elementwise": "arith.float", "Mmad": "mmad.product", "GetCtrlSpr": "ctrl.get"}
    rules |= {"SetLoopModePara": "loop.persists", "ResetLoopModePara": "loop.reset"}
    rules |= {"SetPadValue": "pad.set-value", "atomic-setter": "atomic.setters"}
    rules |= {"InitSocState": "ctrl.init", "ResetCtrlSpr": "ctrl.reset"}
    rules |= {"DisableDmaAtomic": "atomic.disable", "DataCacheCleanAndInvalid": "ctrl.flush"}
    is_refusal = any(value.startswith("refused-") for value in point.values())
    return "call.refusal-changes-nothing" if is_refusal else rules.get(kind, "ctrl.set")


def _one_change(spec: Spec, extensions: Collection[str]) -> Iterator[Cross]:
    """The sequence A, B, A, where B is A with one thing changed."""

    def labels(*keys: str) -> list[str]:
        return [spec.fields[key].label for key in keys]

    rows: list[tuple[str, ...]] = []
    for path, style, atomics in ROUTE_ROWS:
        step = copy_call(path, style, 1, ub=0, gm=0, length=0)
        names = [*st.numeric_fields(st.op_name(step), path), *_LOOP_FIELDS]
        if isinstance(step, st.DataCopyPad):
            names += ["mode", *(["isPad", "dtype", "pad-value"] if PATHS[path].pads else [])]
        if atomics == "on":
            names += labels(ATOMIC_TYPE, ATOMIC_OP, FLOAT_SATURATION)
        rows += [(path, style, atomics, name) for name in names]
    axes: Axes = {"path style atomics differs-from-last": rows, "returns": ["yes"]}
    yield Cross("one-change", "copy.blocks", "copy", axes)
    steps = dict.fromkeys((path, name) for path, _, atomics, name in rows if atomics == "off")
    yield Cross("one-step", "copy.blocks", "copy", {"path differs-from-last": steps})
    unread = [
        (path, name, f"read-after-read:{kind_name(st.OPS['DataCopy'], path)}:last")
        for path, name in steps
        if name != "src"
    ]
    yield Cross("back-to-back", "copy.blocks", "copy", {"path differs-from-last hazard": unread})
    axes = {"path differs-from-last hazard": [row for row in unread if row[1] == "pad-value"]}
    axes |= {"fill": ["set-value"], "second-last-call": [kind_name(st.OPS["DataCopy"], INBOUND)]}
    yield Cross("back-to-back", "pad.set-value", "copy", axes)
    own = [
        row
        for row in rows
        if row[-1] in st.numeric_fields("DataCopy") + st.numeric_fields("DataCopyPad")
    ]
    own = [row for row in own if "padding" not in row[-1].lower()]
    axes = {
        "path style atomics differs-from-last": own,
        "returns": ["yes"],
        "looped": ("no", "yes"),
    }
    yield Cross("one-change-by-loop", "loop.persists", "copy", axes)
    axes = {"path style atomics": ROUTE_ROWS, "returns": ["yes"]}
    yield Cross(
        "swap", "copy.blocks", "copy", {**axes, "changed-how": ["swapped"], "looped": ("no", "yes")}
    )
    wide = [
        (*route, name, "from-bit-32")
        for route in ROUTE_ROWS
        for name in (PATHS[route[0]].gm_fields.address, *PATHS[route[0]].gm_fields.loop_strides)
    ]
    wide += [(*route, name, "from-bit-16") for route in ROUTE_ROWS for name in ("src", "dst")]
    axes = {"path style atomics differs-from-last changed-how": wide, "returns": ["yes"]}
    yield Cross("high-bits", "copy.blocks", "copy", axes)

    def writers(memory: str) -> list[str]:
        atomic = ["CopyOut", "atomic-CopyOut", "atomic-copy"] if memory == "GM" else []
        return ["write", "fill", "copy", *atomic]

    rows = [
        (path, style, atomics, f"{end}:{writer}")
        for path, style, atomics in ROUTE_ROWS
        for end, memory in (
            ("source", PATHS[path].source),
            ("destination", PATHS[path].destination),
        )
        for writer in writers(memory)
        if (end, writer.removeprefix("atomic-")) != ("destination", "copy")  # that is the last copy
    ]
    axes = {"path style atomics rewritten": rows, "differs-from-last": ["nothing"]}
    yield Cross("rewritten", "copy.blocks", "copy", axes)

    cast = [*st.Cast.__struct_fields__, "length"]
    cast += labels(*DECIDING["Cast"])
    mmad = ["aType", "bType", "a", "b", "shape", *labels(HIFLOAT8)]
    out = ["dst", "data", "dtype", "length", *labels(ATOMIC_TYPE, ATOMIC_OP)]
    rows = [*product(["Cast"], cast), *product(["Mmad"], mmad), *product(["CopyOut"], out)]
    axes = {"kind differs-from-last": rows, "returns": ["yes"]}
    yield Cross("one-change", rule_of_kind, "read", axes)
    for (src, dst), (modes, takes_sat_mode) in spec.casts_with(extensions).items():
        names = ["length", *(["roundMode"] if len(modes) > 1 else [])]
        if takes_sat_mode:
            names += ["satMode", *labels(GLOBAL, st.OPS["Cast"].saturation_field(dst))]
        axes = {"operation": [cast_of(src, dst).name], "differs-from-last": [*names, "src"]}
        rule = rule_for_pair("cast.pairs", src, dst)
        yield Cross("one-change-by-type", rule, "cast", axes | {"returns": ["yes"]})
    for op in st.ops_in("elementwise", extensions):
        rows = [(short_name(t), *labels(op.saturation_field(t))) for t in spec.dtypes(op.name)]
        axes = {"op": [op.name], "dtype differs-from-last": rows, "returns": ["yes"]}
        yield Cross("one-change-by-type", "ctrl.set", "read", axes)
        sizes = [SIZE[dtype] for dtype in spec.dtypes(op.name)]
        names = ["dtype"] if len(set(sizes)) < len(sizes) else []  # or the length changes too
        names += [*op.operands, "length", *labels(*DECIDING["elementwise"])]
        names += ["op"] if siblings_of(spec, op) else []
        if spec.has_op(op.name):
            axes = {"op": [op.name], "differs-from-last": names, "returns": ["yes"]}
            yield Cross("one-change", "arith.float", "read", axes)


def _sequences() -> Iterator[Cross]:
    kinds = every_kind()
    uses = [kind for kind in kinds if kind.is_use]
    axes: Axes = {"kind": [use.name for use in uses], "last-call": [kind.name for kind in kinds]}
    yield Cross("after", rule_of_kind, "read", axes)
    refusals = [kind.name for kind in kinds if kind.refused]
    yield Cross("after", "call.error-report", "refused", {"kind": refusals, "last-call": refusals})
    for use, alphabet in alphabets().items():
        names = [kind.name for kind in alphabet]
        pair = {"kind": [use.name], "last-call": names, "second-last-call": names}
        yield Cross("pair", rule_of_kind, "read", pair)
        yield Cross("triple", rule_of_kind, "read", pair | {"third-last-call": names})
    yield Cross(
        "epoch",
        rule_of_kind,
        "read",
        {"kind": [use.name for use in uses], "calls-between": EPOCHS},
    )
    copies = [use.name for use in uses if st.OPS[use.op].family == "copy"]
    stores = [
        f"atomic-{use.name}"
        for use in uses
        if use.name in copies and (not use.path or PATHS[use.path].takes_atomics)
    ]
    axes = {
        "kind": [kind.name for kind in kinds if kind.name not in copies],
        "pending": copies + stores,
    }
    yield Cross("pending", rule_of_kind, "call", axes)
    counted = [
        kind.name for kind in kinds if not kind.refused and kind.name != "DataCacheCleanAndInvalid"
    ]
    axes = {"kind": counted, "repeats": [f"past-{count}" for count in REPEATS[:-1]]}
    yield Cross("repeated", rule_of_kind, "read", axes)
    copies = [kind_name(st.OPS["DataCopy"], path) for path in CORE_PATHS]
    yield Cross(
        "repeated", rule_of_kind, "read", {"kind": copies, "repeats": [f"past-{REPEATS[-1]}"]}
    )


def _lasting_state(spec: Spec) -> Iterator[Cross]:
    label = {key: field.label for key, field in spec.fields.items()}
    rule_of = {name: key for key, name in label.items()}

    def is_overwritten(point: Point) -> bool:
        (kind, _, path), state = point["kind"].partition(":"), point["keeps"]
        if kind == "InitSocState":
            return not state.startswith(label[FLOAT_SATURATION])
        if kind in ("SetLoopModePara", "ResetLoopModePara"):
            return state.startswith(f"loop:{path}")
        if kind in ("atomic-setter", "DisableDmaAtomic"):
            return state.startswith(label[ATOMIC_TYPE])
        return (kind, state) == ("SetPadValue", "pad-value")

    def rule(point: Point) -> str:
        if point["kind"].startswith("refused-"):
            return "call.refusal-changes-nothing"
        if point["keeps"].startswith("loop"):
            return "loop.persists"
        return rule_of.get(point["keeps"].rpartition(":")[0], "pad.set-value")

    states = [f"{name}:{value}" for name, value in product(rule_of, ("default", "changed"))]
    states += [f"loop:{path}:{value}" for path, value in product(CORE_PATHS, ("off", "on"))]
    axes: Axes = {"kind": [kind.name for kind in every_kind()], "keeps": [*states, "pad-value"]}
    yield Cross("keeps", rule, "call", axes, {"overwritten": is_overwritten})
    of_copies = [f"loop:{path}:on" for path in CORE_PATHS] + ["pad-value"]
    axes = {"op": ["SetCtrlSpr"], "bits": rule_of, "keeps": of_copies}
    yield Cross("keeps-by-field", lambda p: rule({"kind": p["op"], **p}), "call", axes)
    others = [
        (op, name, f"{other}:changed")
        for op, (name, other) in product(("SetCtrlSpr", "ResetCtrlSpr"), permutations(rule_of, 2))
        if (op, name) != ("ResetCtrlSpr", label[HIFLOAT8])
    ]
    yield Cross(
        "keeps-other-fields",
        lambda p: rule({"kind": p["op"], **p}),
        "call",
        {"op bits keeps": others},
    )
    axes = {"bits": rule_of, "writes-back": ["yes"]}
    yield Cross("save-and-restore", lambda p: rule_of[p["bits"]], "SetCtrlSpr", axes)
    resets = [(path, f"ResetLoopModePara:{path}") for path in CORE_PATHS]
    axes = {"path last-call": resets, "style": STYLES, "layout": ["unaligned-start"]}
    yield Cross("after-reset", "loop.reset", "copy", axes)
    axes = {"path": CORE_PATHS, "style": STYLES, "keeps": ["destination"]}
    yield Cross("keeps-destination", "call.refusal-changes-nothing", "refused", axes)
    leaks = {"ctrl.power-on": rule_of, "loop.power-on": [f"loop:{path}" for path in CORE_PATHS]}
    for key, names in leaks.items():
        yield Cross("power-on", key, "call", {"inherits": names})

    # A unit may keep its own copy of a field, which one of the calls that write it forgets.
    deciding = dict(DECIDING)
    for path in (path for path in CORE_PATHS if PATHS[path].takes_atomics):
        deciding[kind_name(st.OPS["DataCopy"], path)] = (ATOMIC_TYPE, ATOMIC_OP, FLOAT_SATURATION)
    rows = []
    for kind, keys in deciding.items():
        for key in keys:
            writers = [
                "SetCtrlSpr",
                "ResetCtrlSpr",
                *(["InitSocState"] if key != FLOAT_SATURATION else []),
            ]
            writers += ["atomic-setter"] if key in (ATOMIC_TYPE, ATOMIC_OP) else []
            writers += ["DisableDmaAtomic"] if key == ATOMIC_TYPE else []
            rows += [(kind, f"{label[key]}:{writer}") for writer in writers]
    yield Cross(
        "follows", lambda p: rule_of[p["shows"].rpartition(":")[0]], "read", {"kind shows": rows}
    )
