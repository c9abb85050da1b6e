"""The kinds of call that a history is made of, and which of them share state."""

from collections.abc import Collection, Iterable
from functools import cache
from itertools import permutations
from typing import NamedTuple

from ascert.model.features.history import kind_name
from ascert.spec import fields as ctrl
from ascert.spec import steps as st
from ascert.spec.paths import CORE_PATHS, PATHS, Direction, paths_with

# The CTRL fields that the result of each kind of call may depend on.
DECIDING = {
    "Cast": (ctrl.GLOBAL, ctrl.FLOAT_SATURATION, ctrl.NAN_SATURATION, ctrl.CAST_SATURATION),
    "elementwise": (ctrl.GLOBAL, ctrl.FLOAT_SATURATION, ctrl.INTEGER_SATURATION),
    "Mmad": (ctrl.HIFLOAT8,),
    "CopyOut": (ctrl.ATOMIC_TYPE, ctrl.ATOMIC_OP),
}
_ATOMIC_WRITERS = ("SetCtrlSpr", "ResetCtrlSpr", "SetAtomicAdd", "DisableDmaAtomic")


class Kind(NamedTuple):
    """A kind of call. Where the ops of a family count as one kind, `op` stands for them all."""

    op: str
    path: Direction | None = None
    refused: bool = False

    @property
    def name(self) -> str:
        return kind_name(st.OPS[self.op], self.path, self.refused)

    @property
    def slug(self) -> str:
        """The name as case ids spell it."""
        name, _, _ = self.name.partition(":")
        return f"{name}-{PATHS[self.path].slug}" if self.path else name

    @property
    def is_use(self) -> bool:
        """Whether the call has a result that can be read, and so can show the state."""
        op = st.OPS[self.op]
        return not self.refused and (op.follows_ctrl or op.reply is not None)


@cache
def every_kind(extensions: tuple[str, ...] = ()) -> list[Kind]:
    """Every kind of call on the core's paths and on those of `extensions`."""
    found: dict[str, Kind] = {}
    for op in (op for op in st.OPS.values() if op.family != "back-door"):
        has_path = "type" in op.step.__struct_fields__
        # The protocol sends the other calls only with valid arguments.
        can_be_refused = (has_path or op.family == "atomic-setter" or "Ctrl" in op.name) and (
            op.name != "ResetLoopModePara"
        )
        for path in paths_with(extensions) if has_path else [None]:
            for refused in (False, True) if can_be_refused else (False,):
                kind = Kind(op.name, path, refused)
                found.setdefault(kind.name, kind)
    return list(found.values())


def loop_writers(extensions: Collection[str]) -> list[Kind]:
    """The valid calls that write a loop setting."""
    kinds = every_kind(tuple(extensions))
    return [x for x in kinds if not x.refused and ("Loop" in x.op or x.op == "InitSocState")]


@cache
def alphabets() -> dict[Kind, list[Kind]]:
    """For each use, the kinds of call that write the state which it reads, or state next to it."""

    def named(*names: str) -> list[Kind]:
        return [next(kind for kind in every_kind() if kind.name == name) for name in names]

    found = {}
    for path, row in CORE_PATHS.items():
        names = ["SetLoopModePara", "ResetLoopModePara", "copy"]
        names = [f"{name}:{each}" for each in (path, *row.others) for name in names]
        names += [f"refused-SetLoopModePara:{path}", f"refused-copy:{path}", "InitSocState"]
        found[named(f"copy:{path}")[0]] = named(*names, *(["SetPadValue"] if row.pads else []))
    writers = ["SetCtrlSpr", "ResetCtrlSpr", "InitSocState", "refused-SetCtrlSpr"]
    atomic = [
        "atomic-setter",
        "refused-atomic-setter",
        "DisableDmaAtomic",
        "DataCacheCleanAndInvalid",
    ]
    found[named("CopyOut")[0]] = named(*writers, *atomic, "CopyOut")
    for use in ("Cast", "elementwise", "Mmad", "GetCtrlSpr"):
        found[named(use)[0]] = named(*writers, "refused-ResetCtrlSpr", use)
    return found


def rivals(paths: Iterable[Direction] = CORE_PATHS) -> list[tuple[Kind, Kind]]:
    """Ordered pairs of kinds of call that write the same state."""
    groups = [[Kind("SetPadValue")], [Kind(op) for op in _ATOMIC_WRITERS]]
    groups += [[Kind("SetLoopModePara", path), Kind("ResetLoopModePara", path)] for path in paths]
    return [pair for group in groups for pair in permutations([*group, Kind("InitSocState")], 2)]
