"""The terms that conditions are made of. Each is `feature=value`, and true of one call."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache, lru_cache

import numpy as np

from ascert.model.expected import Elements, RegisterBits
from ascert.model.features import FEATURES, Call
from ascert.model.features.effects import LOOP, PAD_VALUE, written_by
from ascert.spec import steps as st
from ascert.spec.fields import ATOMIC_TYPE
from ascert.spec.paths import PATHS
from ascert.spec.rulebook import Spec

_ANY_CALL = "op path"
_HISTORY = "repeats calls-between inherits"
_CHECKED = "bits code broken limit overrun"
_COPY = "style looped element-bytes"
_TRANSFER = "atomics fill side-padding"
_BLOCKS = """loops length blocks layout dense-blocks dense-loop1 dense-loop2 stride-equals carry
    reaches wraps counts page content pattern fill-value at-end rewritten past-ub"""
_LAST = "differs-from-last changed-how returns"
_COMPUTED = "forwarded reused"
_VECTOR = "saturates tail elements uniform"
_CAST = "round-mode sat-mode conversion last-round-mode last-sat-mode"
_MATRIX = "dimensions structure sums leaves-out"
_TELLING_BITS = (8, 16, 20, 31, 32, 39)
# Values that say only that nothing is special.
_SILENT = {
    "differs-from-last=first", "differs-from-last=several", "content=varied", "at-end=no",
    "dense-blocks=once", "dense-loop1=once", "dense-loop2=once", "elements=fewer",
    "round-mode=UNKNOWN", "side-padding=none", "last-differs-in=none", "last-differs-in=several",
    "changed-how=first", "changed-how=plainly", "returns=no", "returns=unread",
    "last-round-mode=none", "last-round-mode=UNKNOWN", "last-sat-mode=none",
    "last-sat-mode=UNKNOWN",
}  # fmt: skip
# The rules that the model records of a copy, and that no feature repeats.
_COPY_RULES = {
    "loop.reset", "loop.init", "loop.paths", "loop.persists", "loop.zero-size", "open.second-set",
    "atomic.disable", "atomic.gm-only", "copy.gaps", "copy.empty", "memory.ub-usable",
    "l1.own-registers", "l1.no-atomics", "l1.any-gm-start", "open.l1-init",
}  # fmt: skip
OUTSIDE = "part=outside"  # of the row for the bytes that a copy must leave alone
# These say which calls are meant, and come first in a condition.
IDENTITY = (
    "family", "op", "from", "to", "dtype", "operand", "path", "style", "function", "round-mode",
    "sat-mode", "bits", "result", "ctrl", "saturates",
)  # fmt: skip
TYPES = ("from", "to", "dtype", "operand")
# These say how the state behind a result came by its value.
OF_STATE = {
    "changed-by", "cleared-by", "since", "restores", "unwritten", "written-by", "writer", "rule",
    "inherits", "calls-between",
}  # fmt: skip
_PLAIN = {
    *IDENTITY, "broken", "param", "value", "moved", "part", "iteration", "block", "field", "looped",
    "atomics", "loops", "rule", "fill", "blocks", "length", "writer", "written-by",
    "changed-by", "is-pad",
}  # fmt: skip
_FAR_FETCHED = {
    "earlier", "other-ctrl", "stride-equals", "carry", "wraps", "counts", "page", "tail", "sums",
    "last-round-mode", "last-sat-mode", "result-sign",
}  # fmt: skip


def name_of(term: str) -> str:
    return term.partition("=")[0]


def is_plain(term: str) -> bool:
    return name_of(term) in _PLAIN


@cache
def plainness(term: str) -> float:
    """A term must raise a condition's worth by more than this takes away."""
    return 0.97 if is_plain(term) else 0.85 if name_of(term) in _FAR_FETCHED else 0.91


class History:
    """What the calls of a program so far have done. It is shown each in turn."""

    def __init__(self) -> None:
        self._last_seen: dict[str, int] = {}  # the number of the latest call of each kind
        self._writers: dict[str, Call] = {}  # by piece of state
        self._changes: dict[str, list[str]] = {}  # by field, the terms of its latest change
        self._inherited: list[str] = []  # only the first call has this feature

    @property
    def written(self) -> Collection[str]:
        """The pieces of state that some call has written."""
        return self._writers.keys()

    def follow(self, call: Call) -> None:
        self._inherited += _features(call, "inherits") if call.inherited else ()
        self._last_seen |= dict.fromkeys(_kinds(call), call.number)
        if written := written_by(call.step, call.outcome):
            self._writers |= {
                name: call for name, mask in _state(call.spec).items() if mask & written
            }
        if changed := call.outcome.ctrl_written & (call.outcome.register ^ call.register_before):
            for field in (each for each in call.spec.fields.values() if each.mask & changed):
                is_cleared = field.mask & changed & call.register_before
                names = ["changed-by", "cleared-by"] if is_cleared else ["changed-by"]
                self._changes[field.label] = [f"{name}={call.op.name}" for name in names]

    def terms(self, call: Call) -> Iterator[str]:
        yield from (f"earlier={kind}" for kind in self._last_seen)
        if call.previous:
            yield from (f"after={kind}" for kind in _kinds(call.previous))

    def state_terms(self, name: str) -> Iterator[str]:
        """How a piece of state that decides a result came by its value."""
        if (writer := self._writers.get(name)) is None:
            yield from (f"unwritten={name}", "written-by=power-on", *self._inherited)
            return
        yield from (f"writer={name}:{writer.op.name}", f"written-by={writer.op.name}")
        yield from self._changes.get(name, ())
        yield from ["restores=yes"] if writer["restores"] else ()
        yield from (f"since={kind}" for kind, at in self._last_seen.items() if at > writer.number)


def step_terms(step: st.Step) -> list[str]:
    op = st.op_of(step)
    return [f"op={op.name}", f"family={op.family}"]


@np.errstate(invalid="ignore")  # some features of a matrix meet NaN
def call_terms(call: Call, history: History) -> set[str]:
    """All that holds of the call as a whole."""
    step, outcome, family = call.step, call.outcome, call.op.family
    found = {*step_terms(step), *history.terms(call), *_features(call, _ANY_CALL, _HISTORY)}
    found.update(_features(call, _CHECKED), _types(call))
    found.update(f"param={name}" for each in outcome.violations for name in each.params[:1])
    found.update(f"error={each.kind}" for each in outcome.violations)
    if isinstance(step, st.SetLoopModePara):
        found.update(_features(call, "looped loop-sizes"), _sizes(step))
    if isinstance(step, st.DataCopyPad) and step.isPad:
        found.add("is-pad=yes")
    if family == "copy":
        found.update(_features(call, _COPY))
    if call.is_refused:
        found.update(_features(call, "last-differs-in"))
    if outcome.violations:
        return found
    if call.op.follows_ctrl:
        found.update(_changed_fields(call.spec, outcome.register))
    for key, code in outcome.ctrl:
        label = call.spec.fields[key].label
        found.update([f"ctrl={label}:{code}"], history.state_terms(label))
    if outcome.transfer:
        found.update(_transfer_terms(call, history))
    elif isinstance(outcome.expected, Elements) and outcome.expected.bits.size:
        found.update(_features(call, _COMPUTED, _LAST, _MATRIX if family == "matrix" else _VECTOR))
        found.update(_features(call, _CAST) if family == "cast" else ())
    elif isinstance(outcome.expected, RegisterBits) and step.endBit >= 32 > step.startBit:
        found.add("spans-words=yes")
    return found


def _transfer_terms(call: Call, history: History) -> Iterator[str]:
    transfer = call.outcome.transfer
    assert transfer
    rules = (*transfer.loop_rules, *transfer.value_rules, *transfer.gap_rules)
    rules += (*transfer.block_rules, *call.outcome.rules)
    yield from (f"rule={rule}" for rule in rules if rule in _COPY_RULES)
    yield from _features(call, _TRANSFER)
    if transfer.source:
        yield from history.state_terms(f"loop({call.step.type})")
        if transfer.source.blocks and transfer.source.length:
            yield from _features(call, _BLOCKS, _LAST)
    atomics = call.spec.fields[ATOMIC_TYPE].label
    if transfer.memory == "GM" and atomics not in history.written:
        yield f"unwritten={atomics}"
    for hazard in call["hazard"]:  # of any kind of copy, the last or the one before
        own, other = hazard.partition(":")[0].split("-after-")
        yield f"hazard={own}s:{other}s"
    if call["fill"] in ("set-value", "first-element"):
        yield from history.state_terms("paddingValue")


def _sizes(step: st.SetLoopModePara) -> Iterator[str]:
    for name in st.numeric_fields(st.op_name(step)):
        for bit in (bit for bit in _TELLING_BITS if getattr(step, name) >> bit):
            yield from (f"at-least={name}:2^{bit}", f"any-at-least=2^{bit}")


def _types(call: Call) -> Iterator[str]:
    names = {"srcType": "from", "dstType": "to", "dtype": "dtype", "aType": "operand"}
    for field, name in (names | {"bType": "operand"}).items():
        if dtype := getattr(call.step, field, None):
            yield f"{name}={dtype}"
    transfer = call.outcome.transfer
    elements = transfer.elements if transfer else call.outcome.expected
    if isinstance(elements, Elements):
        if function := getattr(elements.operation, "function", None):
            yield f"function={function}"
        is_integer = "int" in elements.operation.result_type
        yield f"result={'integer' if is_integer else 'float'}"


def _features(call: Call, *groups: str) -> Iterator[str]:
    for name, is_several in _names(groups):
        for value in call[name] if is_several else (call[name],):
            if value and (term := f"{name}={value}") not in _SILENT:
                yield term


@cache
def _names(groups: Iterable[str]) -> list[tuple[str, bool]]:
    return [(name, FEATURES[name].arity == "several") for name in " ".join(groups).split()]


def _kinds(call: Call) -> list[str]:
    """From the broad to the narrow, as `op` or `op:refused`."""
    name = call.op.name
    if call.is_refused:
        return ["call:refused", f"{name}:refused"]
    which = call["path"] if call["path"] in PATHS else call["bits"]
    return [name, f"{name}({which})"] if which in PATHS or which.startswith("CTRL") else [name]


@lru_cache(maxsize=256)
def _changed_fields(spec: Spec, register: int) -> list[str]:
    codes = ((field, (register & field.mask) >> field.bits[0]) for field in spec.fields.values())
    return [f"other-ctrl={field.label}:{code}" for field, code in codes if code != field.default]


@lru_cache(maxsize=4)
def _state(spec: Spec) -> Mapping[str, int]:
    fields = {field.label: field.mask for field in spec.fields.values()}
    loops = {f"loop({path})": mask for path, mask in LOOP.items()}
    return fields | loops | {"paddingValue": PAD_VALUE}
