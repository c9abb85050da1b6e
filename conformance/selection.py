"""The patterns of `--only` and `--exclude`: globs over case ids, and `uses:NAME`."""

from collections.abc import Callable, Collection, Iterable
from fnmatch import fnmatchcase
from typing import get_args

from msgspec.structs import replace

from ascert.conformance.judging.admission import why_unfit
from ascert.conformance.programs.case import Case
from ascert.conformance.results import Scope
from ascert.model.prediction import Requirements
from ascert.spec import steps as st
from ascert.spec.convert import unknown_name
from ascert.spec.dtypes import SIZE
from ascert.spec.fields import ATOMIC_OP, ATOMIC_TYPE
from ascert.spec.language import UserError
from ascert.spec.paths import PATHS
from ascert.spec.rulebook import Spec

USES = "uses:"
ATOMICS = "atomics"
UNDECLARED = "undeclared"  # whatever the device's hello rules out
_NAMES = (ATOMICS, UNDECLARED, *st.OPS, *SIZE, *PATHS, *get_args(st.PadMode))
_NAMING_FIELDS = ("dtype", "srcType", "dstType", "aType", "bType", "type", "mode")
_OF_ATOMICS = (st.DisableDmaAtomic, st.DataCacheCleanAndInvalid)


def matches(case_id: str, pattern: str) -> bool:
    """A glob over the whole id; a pattern also matches everything below it."""
    return fnmatchcase(case_id, pattern) or fnmatchcase(case_id, pattern.rstrip("/") + "/*")


def unmatched(patterns: Iterable[str], ids: Collection[str]) -> list[str]:
    return [glob for glob in patterns if not any(matches(case_id, glob) for case_id in ids)]


def check_patterns(patterns: Iterable[str], ids: Collection[str], option: str = "--only") -> None:
    """A misspelt pattern beside a good one must not quietly change the run."""
    for glob in unmatched(patterns, ids):
        depth = glob.count("/") + 1
        known = dict.fromkeys("/".join(case_id.split("/")[:depth]) for case_id in ids)
        raise UserError("input.in", unknown_name(glob, known), where=option)


def areas_named(patterns: Iterable[str]) -> tuple[str, ...] | None:
    """None unless each pattern begins with an area in full."""
    first_parts = tuple(pattern.partition("/")[0] for pattern in patterns)
    return first_parts if first_parts and all(part.isalpha() for part in first_parts) else None


def id_patterns(patterns: Iterable[str]) -> list[str]:
    return [pattern for pattern in patterns if not pattern.startswith(USES)]


def names_in(patterns: Iterable[str]) -> frozenset[str]:
    """Those that the `uses:` patterns match. Raises `UserError` for one that matches none."""
    found: set[str] = set()
    for pattern in (pattern for pattern in patterns if pattern.startswith(USES)):
        names = [name for name in _NAMES if fnmatchcase(name, pattern.removeprefix(USES))]
        if not names:
            known = [USES + name for name in _NAMES]
            raise UserError("input.in", unknown_name(pattern, known), where="--exclude")
        # This one changes the scope with the device, so a wildcard does not reach it.
        found.update(names if pattern == USES + UNDECLARED else set(names) - {UNDECLARED})
    return frozenset(found)


def names_used_by(step: st.Step, spec: Spec) -> set[str]:
    names = {st.op_name(step), *(str(getattr(step, field, "")) for field in _NAMING_FIELDS)}
    return names | {ATOMICS} if uses_atomics(step, spec) else names


def uses_atomics(step: st.Step, spec: Spec) -> bool:
    """Writing 0 to their fields of CTRL asks nothing of a device that has none."""
    if isinstance(step, st.SetCtrlSpr):
        low, high = spec.fields[ATOMIC_TYPE].bits[0], spec.fields[ATOMIC_OP].bits[1]
        return step.value != 0 and low <= step.startBit <= step.endBit <= high
    return st.op_of(step).family == "atomic-setter" or isinstance(step, _OF_ATOMICS)


class Exclusion:
    """What `--exclude` takes out of a scope. An excluded probe is not sent either."""

    def __init__(self, spec: Spec, scope: Scope) -> None:
        self._spec, self._globs = spec, id_patterns(scope.exclude)
        self._names = names_in(scope.exclude)
        if ATOMICS in self._names:
            self._globs += ["atomic", "probe/atomic"]
        # Whether refusals are in scope is for `--level` to say, as the report then does.
        self._hello = scope.declared and replace(scope.declared, checks=True)

    def covers(self, case: Case, needs: Callable[[Case], Requirements]) -> bool:
        if any(matches(case.id, glob) for glob in self._globs):
            return True
        steps = (*case.before, *case.steps, *case.twin) if self._names - {UNDECLARED} else ()
        if any(self._names & names_used_by(step, self._spec) for step in steps):
            return True
        return bool(self._hello and why_unfit(case, needs(case), self._spec, self._hello, {}))
