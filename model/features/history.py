"""Features of what came before a call, and of the state that outlives it."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from msgspec.structs import asdict

from ascert.model.features.call import Call, feature
from ascert.model.features.effects import LOOP, PAD_VALUE, written_by
from ascert.model.loop_state import turns_on
from ascert.model.outcome import Outcome
from ascert.spec import steps as st
from ascert.spec.paths import PATHS
from ascert.spec.rulebook import Spec

# After so many calls of one kind, a narrow counter has wrapped or a queue has filled.
REPEATS = (16, 64, 256, 1024)
EPOCHS = (16, 256)
_LOOP_FIELDS = (
    ("loop2Size", "loop2SrcStride", "loop2DstStride"),
    ("loop1Size", "loop1SrcStride", "loop1DstStride"),
)


def kind_name(op: st.Op, path: object = None, refused: bool = False) -> str:
    """The kinds of call that histories tell apart, such as `refused-copy:OUT_TO_UB`."""
    name = op.name
    if op.family in ("atomic-setter", "elementwise") or (op.family == "copy" and path):
        name = op.family
    return f"{'refused-' if refused else ''}{name}{f':{path}' if path in PATHS else ''}"


@feature()
def kind(call: Call) -> str:
    return kind_name(call.op, getattr(call.step, "type", None), call.is_refused)


@feature()
def last_call(call: Call) -> str:
    return call.previous["kind"] if call.previous else "none"


@feature()
def second_last_call(call: Call) -> str:
    return call.previous["last-call"] if call.previous else "none"


@feature()
def third_last_call(call: Call) -> str:
    return call.previous["second-last-call"] if call.previous else "none"


@feature("several")
def repeats(call: Call) -> list[str]:
    return [f"past-{count}" for count in REPEATS if call.nth > count]


@feature("several")
def calls_between(call: Call) -> list[str]:
    """Whether a multiple of 16 or 256 calls lie between this call and the last like it.

    A version counter of 4 or 8 bits has then wrapped to the same value.
    """
    between = call.number - call.alike.number - 1 if call.alike else 0
    if not between or call.previous is None or call.previous["kind"] != call["second-last-call"]:
        return []  # calls of mixed kinds would not all count
    return [str(epoch) for epoch in EPOCHS if between % epoch == 0]


@feature()
def pending(call: Call) -> str:
    """The kind of the copy just before this call, if its result is read only after this call."""
    last = call.previous
    if (
        not last
        or not last.effect.bytes_read
        or not last.effect.is_read
        or last.reads_before < call.reads_before
    ):
        return "none"
    return f"{'atomic-' if last['atomics'] == 'on' else ''}{last['kind']}"


@feature()
def differs_from_last(call: Call) -> str:
    """The one argument or register that differs from the last call of the same family."""
    if not call.alike:
        return "first"
    changed = _differences(call, call.alike)
    return "several" if len(changed) > 1 else next(iter(changed), "nothing")


@feature()
def changed_how(call: Call) -> str:
    """Whether a cache key of low bits, or a sum of fields, would miss what changed since then."""
    if not call.alike:
        return "first"
    ours, theirs, names = _inputs(call), _inputs(call.alike), _differences(call, call.alike)
    if len(names) == 2 and set(map(ours.get, names)) == set(map(theirs.get, names)):
        return "swapped"
    if len(names) == 1 and type(ours.get(name := min(names))) is int:
        for bit in (32, 16):
            if (ours[name] - theirs[name]) % (1 << bit) == 0:
                return f"from-bit-{bit}"
    return "plainly"


@feature()
def returns(call: Call) -> str:
    """Whether the call is the second A in A, B, A. It is `unread` if B's effect is never read."""
    middle = call.alike
    if middle and middle.alike and not _differences(call, middle.alike):
        return "yes" if middle.effect.is_read else "unread"
    return "no"


@feature("several")
def rewritten(call: Call) -> Iterator[str]:
    """What has written to its source or its destination since the last copy on its path."""
    transfer = call.outcome.transfer
    if not call.alike or not transfer or not transfer.source:
        return
    ends = {
        "source": (transfer.source_memory, transfer.source),
        "destination": (transfer.memory, transfer.destination),
    }
    for step, outcome in call.writes:
        writer, memory, start, stop = _write(step, outcome)
        for name, (own_memory, region) in ends.items():
            if memory == own_memory and start < region.end and region.addr < stop:
                yield f"{name}:{writer}"


@feature("several")
def keeps(call: Call) -> tuple[str, ...]:
    """The state that the call must leave alone and that is read afterwards, with its value."""
    outcome = call.outcome
    kept = call.effect.live & ~written_by(call.step, outcome)
    state = _state_names(call.spec, kept, outcome.register, outcome.looped)
    is_refused_copy = call.op.family == "copy" and call.is_refused
    return (*state, "destination") if is_refused_copy and call.effect.is_read else state


@lru_cache(maxsize=4096)
def _state_names(spec: Spec, kept: int, register: int, looped: tuple[str, ...]) -> tuple[str, ...]:
    names = []
    for field in spec.fields.values():
        if kept & field.mask:
            is_default = (register & field.mask) >> field.bits[0] == field.default
            names.append(f"{field.label}:{'default' if is_default else 'changed'}")
    for path, mask in LOOP.items():
        if kept & mask:
            names.append(f"loop:{path}:{'on' if path in looped else 'off'}")
    return (*names, "pad-value") if kept & PAD_VALUE else tuple(names)


@feature("several")
def inherits(call: Call) -> Iterator[str]:
    """State that the previous program changed, and that this one needs power-on to have reset."""
    for step in call.inherited:
        if isinstance(step, st.SetCtrlSpr):
            fields = call.spec.fields.values()
            yield from (f.label for f in fields if f.bits[0] == step.startBit)
        elif isinstance(step, st.SetLoopModePara) and turns_on(step):
            yield f"loop:{step.type}"
        elif isinstance(step, st.SetPadValue):
            yield "pad-value"


def _differences(call: Call, other: Call) -> set[str]:
    ours, theirs = _inputs(call), _inputs(other)
    changed = {name for name in ours.keys() & theirs.keys() if ours[name] != theirs[name]}
    vectors = changed.intersection(call.op.vectors)
    if any(len(ours[name]) != len(theirs[name]) for name in vectors):
        changed = changed - vectors | {"length"}
    return {"shape"} if changed and changed <= {"m", "n", "k"} else changed


def _inputs(call: Call) -> dict[str, Any]:
    """Everything that the call's effect may depend on, except the content of memory."""
    if "inputs" not in call:
        found = call["inputs"] = asdict(call.step) | {"op": call.op.name}
        register = call.outcome.register
        found |= {field.label: register & field.mask for field in call.spec.fields.values()}
        if (transfer := call.outcome.transfer) and transfer.source:
            dims = zip(_LOOP_FIELDS, transfer.source.dims, transfer.destination.dims, strict=False)
            for names, (size, source_stride), (_, destination_stride) in dims:
                found |= zip(names, (size, source_stride, destination_stride), strict=True)
            found["pad-value"] = call.pad_value
    inputs: dict[str, Any] = call["inputs"]
    return inputs


def _write(step: st.Step, outcome: Outcome) -> tuple[str, str, int, int]:
    """The kind of writer, the memory, and the range that it wrote in."""
    if isinstance(step, st.Write | st.Fill):
        size = step.size if isinstance(step, st.Fill) else len(step.data) // 2
        return st.op_name(step), step.mem, step.addr, step.addr + size
    assert outcome.transfer
    region, writer = outcome.transfer.destination, "copy" if outcome.transfer.source else "CopyOut"
    prefix = "atomic-" if outcome.transfer.combined else ""
    return prefix + writer, outcome.transfer.memory, region.addr, region.end
