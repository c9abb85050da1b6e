"""What `--only` and `--exclude` leave a fuzz campaign free to send."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import get_args

from msgspec.structs import replace

from ascert.conformance.cases.casts import cast_prefix
from ascert.conformance.results import Scope
from ascert.conformance.selection import (
    ATOMICS,
    id_patterns,
    matches,
    names_in,
    names_used_by,
    uses_atomics,
)
from ascert.spec import steps as st
from ascert.spec.convert import unknown_name
from ascert.spec.dtypes import OPTIONAL_DTYPES, SIZE
from ascert.spec.language import UserError
from ascert.spec.paths import PATHS
from ascert.spec.protocol import Hello
from ascert.spec.rulebook import Spec

AREAS = ("ctrl", "loop", "copy", "atomic", "cast", "arith", "mmad")
_AREA_OF_FAMILY = {
    "back-door": "copy",
    "copy": "copy",
    "atomic-setter": "atomic",
    "cast": "cast",
    "elementwise": "arith",
    "matrix": "mmad",
}
_AREA_OF_OP = {
    **dict.fromkeys(("SetCtrlSpr", "GetCtrlSpr", "ResetCtrlSpr", "InitSocState"), "ctrl"),
    **dict.fromkeys(("SetLoopModePara", "ResetLoopModePara"), "loop"),
    **dict.fromkeys(("DisableDmaAtomic", "DataCacheCleanAndInvalid", "CopyOut"), "atomic"),
    "SetPadValue": "copy",
}
# The areas whose calls an area needs, to set its modes or to show its effect.
_NEEDS = {
    "loop": ("copy",),
    "atomic": ("copy", "ctrl"),
    **dict.fromkeys(("cast", "arith", "mmad"), ("ctrl",)),
}


def _area_of(op: st.Op) -> str:
    return _AREA_OF_OP.get(op.name) or _AREA_OF_FAMILY[op.family]


@dataclass(frozen=True)
class Reach:
    """Programs aim at `areas`, use none of the `banned` names, and convert only as `casts` do."""

    spec: Spec
    areas: frozenset[str]
    banned: frozenset[str]
    casts: frozenset[str]

    def allows(self, step: st.Step) -> bool:
        if isinstance(step, st.Cast) and _id_of(step) not in self.casts:
            return False
        return not self.banned & names_used_by(step, self.spec)

    def aims_at(self, step: st.Step) -> bool:
        if uses_atomics(step, self.spec) and "atomic" in self.areas:
            return True
        return st.op_of(step).family != "back-door" and _area_of(st.op_of(step)) in self.areas

    def narrowed(self, hello: Hello) -> Hello:
        """The hello of a device that has no more than this allows."""
        every_type = [dtype for dtype in SIZE if dtype not in OPTIONAL_DTYPES]
        listed = {
            "dtypes": every_type if hello.dtypes is None else hello.dtypes,
            "paths": PATHS if hello.paths is None else hello.paths,
            "modes": get_args(st.PadMode) if hello.modes is None else hello.modes,
            "ops": hello.ops,
        }
        left = {
            field: [name for name in names if name not in self.banned]
            for field, names in listed.items()
            if self.banned.intersection(names)
        }
        # Computations are only sent valid, so any refusal would be of a call outside the areas.
        checks = hello.checks and not self.areas <= {"cast", "arith", "mmad"}
        return replace(hello, **left, checks=checks)


def reach_of(spec: Spec, scope: Scope) -> Reach | None:
    """None if the scope is whole. Raises `UserError` for a pattern that a search cannot keep to."""
    if not scope.only and not scope.exclude:
        return None
    casts = [cast_prefix(*pair, mode) for pair, (modes, _) in spec.casts.items() for mode in modes]
    parts = [*(area for area in AREAS if area != "cast"), *casts]

    def matched(patterns: list[str], option: str) -> set[str]:
        found = {glob: [part for part in parts if matches(part, glob)] for glob in patterns}
        for glob in (glob for glob in found if not found[glob]):
            known = casts if fnmatchcase(glob, "cast/*") else AREAS
            raise UserError("fuzz.not-an-area", unknown_name(glob, known), option=option)
        return {part for each in found.values() for part in each}

    banned = set(names_in(scope.exclude))
    chosen = matched(list(scope.only) or ["*"], "--only")
    chosen -= matched(id_patterns(scope.exclude), "--exclude")
    areas = {part.partition("/")[0] for part in chosen} - (
        {"atomic"} if ATOMICS in banned else set()
    )
    if not areas:
        raise UserError("fuzz.nothing-in-reach")
    usable = areas.union(*(_NEEDS.get(area, ()) for area in areas))
    banned.update(op.name for op in st.OPS.values() if _area_of(op) not in usable)
    # With no copy to act on, the atomic fields are only bits of CTRL.
    if "atomic" not in areas and ("copy" in usable or "ctrl" not in areas):
        banned.add(ATOMICS)
    return Reach(spec, frozenset(areas), frozenset(banned), frozenset(chosen))


def _id_of(step: st.Cast) -> str:
    return cast_prefix(step.srcType, step.dstType, step.roundMode)
