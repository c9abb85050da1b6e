"""The bins of history: what came before a call, and what must outlive it."""

from collections.abc import Collection, Iterator
from itertools import product

from ascert.conformance.coverage.cross import Axes, Cross, Point
from ascert.conformance.coverage.of_copies import ROUTES
from ascert.conformance.programs.calls import STYLES, copy_call
from ascert.conformance.programs.histories import alphabets, every_kind
from ascert.model.features.history import REPEATS, kind_name
from ascert.spec import steps as st
from ascert.spec.fields import (
    ATOMIC_OP,
    ATOMIC_TYPE,
    CAST_SATURATION,
    FLOAT_SATURATION,
    GLOBAL,
    HIFLOAT8,
    INTEGER_SATURATION,
    NAN_SATURATION,
)
from ascert.spec.paths import PATHS
from ascert.spec.rulebook import Spec

_LOOP_FIELDS = st.SetLoopModePara.__struct_fields__[1:]


def crosses(spec: Spec, extensions: Collection[str]) -> Iterator[Cross]:
    yield from _one_change(spec, extensions)
    yield from _sequences(spec)
    yield from _lasting_state(spec)


def _rule_of_kind(point: Point) -> str:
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
    """A, then A with one thing changed, then A again."""

    def labels(*keys: str) -> list[str]:
        return [spec.fields[key].label for key in keys]

    rows: list[tuple[str, ...]] = []
    for path, style, atomics in ROUTES:
        step = copy_call(path, style, 1, ub=0, gm=0, length=0)
        names = [*st.numeric_fields(st.op_name(step), path), *_LOOP_FIELDS]
        if isinstance(step, st.DataCopyPad):
            names += ["mode", *(["isPad", "dtype", "pad-value"] if PATHS[path].pads else [])]
        if atomics == "on":
            names += labels(ATOMIC_TYPE, ATOMIC_OP, FLOAT_SATURATION)
        rows += [(path, style, atomics, name) for name in names]
    axes: Axes = {"path style atomics differs-from-last": rows, "returns": ["yes"]}
    yield Cross("one-change", "copy.blocks", "copy", axes)

    def writers(memory: str) -> list[str]:
        atomic = ["CopyOut", "atomic-CopyOut", "atomic-copy"] if memory == "GM" else []
        return ["write", "fill", "copy", *atomic]

    rows = [
        (path, style, atomics, f"{end}:{writer}")
        for path, style, atomics in ROUTES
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
    cast += labels(GLOBAL, FLOAT_SATURATION, NAN_SATURATION, CAST_SATURATION)
    mmad = ["aType", "bType", "a", "b", "shape", *labels(HIFLOAT8)]
    out = ["dst", "data", "dtype", "length", *labels(ATOMIC_TYPE, ATOMIC_OP)]
    rows = [*product(["Cast"], cast), *product(["Mmad"], mmad), *product(["CopyOut"], out)]
    axes = {"kind differs-from-last": rows, "returns": ["yes"]}
    yield Cross("one-change", _rule_of_kind, "read", axes)
    for op in st.ops_in("elementwise", extensions):
        names = [
            "dtype",
            *op.operands,
            "length",
            *labels(GLOBAL, FLOAT_SATURATION, INTEGER_SATURATION),
        ]
        names += ["op"] if len(op.vectors) > 1 else []
        if spec.has_op(op.name):
            axes = {"op": [op.name], "differs-from-last": names, "returns": ["yes"]}
            yield Cross("one-change", "arith.float", "read", axes)


def _sequences(spec: Spec) -> Iterator[Cross]:
    kinds = every_kind()
    uses = [kind for kind in kinds if kind.is_use]
    axes: Axes = {"kind": [use.name for use in uses], "last-call": [kind.name for kind in kinds]}
    yield Cross("after", _rule_of_kind, "read", axes)
    refusals = [kind.name for kind in kinds if kind.refused]
    yield Cross("after", "call.error-report", "refused", {"kind": refusals, "last-call": refusals})
    for use, alphabet in alphabets().items():
        names = [kind.name for kind in alphabet]
        pair = {"kind": [use.name], "last-call": names, "second-last-call": names}
        yield Cross("pair", _rule_of_kind, "read", pair)
        yield Cross("triple", _rule_of_kind, "read", pair | {"third-last-call": names})
    counted = [
        kind.name for kind in kinds if not kind.refused and kind.name != "DataCacheCleanAndInvalid"
    ]
    axes = {"kind": counted, "repeats": [f"past-{count}" for count in REPEATS[:-1]]}
    yield Cross("repeated", _rule_of_kind, "read", axes)
    copies = [kind_name(st.OPS["DataCopy"], path) for path in PATHS]
    yield Cross(
        "repeated", _rule_of_kind, "read", {"kind": copies, "repeats": [f"past-{REPEATS[-1]}"]}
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
    states += [f"loop:{path}:{value}" for path, value in product(PATHS, ("off", "on"))]
    axes: Axes = {"kind": [kind.name for kind in every_kind()], "keeps": [*states, "pad-value"]}
    yield Cross("keeps", rule, "call", axes, {"overwritten": is_overwritten})
    axes = {"path": PATHS, "style": STYLES, "keeps": ["destination"]}
    yield Cross("keeps-destination", "call.refusal-changes-nothing", "refused", axes)
    leaks = {"ctrl.power-on": rule_of, "loop.power-on": [f"loop:{path}" for path in PATHS]}
    for key, names in leaks.items():
        yield Cross("power-on", key, "call", {"inherits": names})

    # A unit may keep its own copy of a field, which one of the calls that write it forgets.
    deciding = {
        "Cast": (GLOBAL, FLOAT_SATURATION, NAN_SATURATION, CAST_SATURATION),
        "elementwise": (GLOBAL, FLOAT_SATURATION, INTEGER_SATURATION),
        "Mmad": (HIFLOAT8,),
        "CopyOut": (ATOMIC_TYPE, ATOMIC_OP),
    }
    for path in (path for path in PATHS if PATHS[path].takes_atomics):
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
