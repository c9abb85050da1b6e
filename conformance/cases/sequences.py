"""Calls in every order: pairs of all kinds, and triples of those that share state."""

from itertools import product
from typing import Any

from ascert.conformance.cases.builder import AWAY_FROM_DEFAULTS, CaseBuilder, CaseScript
from ascert.conformance.programs.choices import SeededChoices
from ascert.conformance.programs.ctrl_calls import field_slug
from ascert.conformance.programs.histories import DECIDING, Kind, alphabets, rivals
from ascert.conformance.programs.walker import Walker
from ascert.spec import steps as st
from ascert.spec.fields import ATOMIC_OP, ATOMIC_TYPE, FLOAT_SATURATION, HIFLOAT8
from ascert.spec.paths import INBOUND, PATHS, Direction

_AREAS = {"CopyOut": "atomic", "Cast": "cast", "elementwise": "arith", "Mmad": "mmad"}


def add_cases(builder: CaseBuilder) -> None:
    for use, alphabet in alphabets().items():
        _triples(builder, use, alphabet)
    for kind in builder.kinds:
        _after(builder, kind)
    for path in (*builder.paths, None):
        _repeated(builder, path)


def _walker(s: CaseScript, fields: list[str], **options: Any) -> Walker:
    if fields:
        s.set(FLOAT_SATURATION, "saturate")  # its power-on value is open
    return Walker(s, SeededChoices(s.id), fields, **options)


def _triples(builder: CaseBuilder, use: Kind, alphabet: list[Kind]) -> None:
    """Each triple of calls, and then the use. Triples with a refusal are in diagnostic cases."""
    groups = [[key] for key in DECIDING.get(use.name, ())]
    prefix, rule = f"{_AREAS.get(use.name, 'ctrl')}/triples", "ctrl.set"
    if use.path:
        groups, prefix, rule = [[]], f"loop/{PATHS[use.path].slug}/triples", "loop.persists"
    elif use.name in ("CopyOut", "GetCtrlSpr"):
        groups = (
            [[ATOMIC_TYPE, ATOMIC_TYPE, ATOMIC_OP]]
            if use.name == "CopyOut"
            else [list(builder.spec.fields)]
        )
    for fields, first, second, refused in product(groups, alphabet, alphabet, (False, True)):
        thirds = [
            each
            for each in alphabet
            if (first.refused or second.refused or each.refused) == refused
        ]
        where = f"{prefix}/{field_slug(fields[0])}" if len(fields) == 1 else prefix
        name = f"{where}/{first.slug}/{second.slug}/{'refusals' if refused else 'valid'}"
        if thirds and (
            s := builder.case(name, "call.refusal-changes-nothing" if refused else rule)
        ):
            walker = _walker(s, fields)
            if use.name == "GetCtrlSpr":  # one field, so that the calls meet
                walker.fields = [walker.choices.pick([key for key in fields if key != HIFLOAT8])]
            if use.path and PATHS[use.path].pads:
                walker.call(Kind("SetPadValue"))
            for third in thirds:
                for kind in (first, second, third):
                    walker.call(kind, observed=False)
                walker.call(use, padded=True)


def _after(builder: CaseBuilder, kind: Kind) -> None:
    """Each use straight after this kind of call, with the state at and away from its defaults."""
    fields = [key for key in builder.spec.fields if key != HIFLOAT8]
    prefix = f"state/after/{kind.slug}"
    uses = [each for each in builder.kinds if each.is_use]
    copies = [each for each in uses if st.OPS[each.op].family == "copy"]
    groups = {use.slug: [use] for use in uses if use.path}
    groups["ctrl"] = sorted((use for use in uses if not use.path), key=lambda use: use in copies)
    for (among, away), (name, group) in product(AWAY_FROM_DEFAULTS.items(), groups.items()):
        if s := builder.case(
            f"{prefix}/{name}/{among}", "ctrl.set" if name == "ctrl" else "loop.persists"
        ):
            walker = _walker(s, fields if name == "ctrl" else [], dtypes=("float", "int32_t"))
            walker.fields = fields
            _enter(walker, away, group[0])
            for use in group:
                walker.call(kind, observed=kind.refused)
                walker.call(use, padded=True)
    if kind not in copies and (s := builder.case(f"{prefix}/unread-copies", "copy.blocks")):
        walker = _walker(s, fields, dtypes=("float", "int32_t"))
        for atomics, use in product(("disabled", "float"), copies):
            if atomics == "disabled" or not use.path or PATHS[use.path].takes_atomics:
                s.set(ATOMIC_TYPE, atomics)
                walker.call(use)
                read = s.steps.pop()
                walker.call(kind, observed=False)
                s.add(read)
    if kind.refused and (s := builder.case(f"{prefix}/refusals", "call.error-report")):
        walker = _walker(s, fields)
        for other in (each for each in builder.kinds if each.refused):
            walker.call(kind, observed=False)
            walker.call(other, observed=False)
        s.add(s.steps[-1])  # repeated, in case the device remembers it as checked


def _repeated(builder: CaseBuilder, path: Direction | None) -> None:
    """A call, a rival that writes the same state, the very same call again, and a use."""
    prefix, rule = (f"loop/{PATHS[path].slug}", "loop.persists") if path else ("atomic", "ctrl.set")
    if not (s := builder.case(f"{prefix}/repeated-calls", rule)):
        return
    walker = _walker(s, [] if path else [ATOMIC_TYPE])
    for first, rival in rivals(builder.paths):
        ops = {first.op, rival.op}
        own = INBOUND if "SetPadValue" in ops else first.path or rival.path
        if own == path:
            if path:
                s.end_loop(path)
            walker.call(first)
            step = s.steps[-1]
            walker.call(rival)
            s.loop(step)
            walker.call(Kind("DataCopyPad", path) if path else Kind("CopyOut"), padded=True)


def _enter(walker: Walker, away: bool, use: Kind) -> None:
    """Sets up the state that this use reads."""
    if not use.path:
        assert isinstance(walker.script, CaseScript)
        walker.script.set_all(away)
        return
    if away:
        walker.call(Kind("SetLoopModePara", use.path))
    if PATHS[use.path].pads:
        walker.call(Kind("SetPadValue"))
