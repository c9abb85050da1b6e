"""One kind of call very many times, with every effect read, to test counters and queues."""

from itertools import product

from ascert.conformance.cases.builder import CaseBuilder, CaseScript
from ascert.conformance.programs.bit_patterns import bits_of, hex_of
from ascert.conformance.programs.calls import STYLES, cast_call, one_loop
from ascert.conformance.programs.choices import SeededChoices
from ascert.conformance.programs.ctrl_calls import SETTERS
from ascert.conformance.programs.histories import DECIDING, Kind
from ascert.conformance.programs.script import MARKER
from ascert.conformance.programs.walker import Walker
from ascert.model.features.history import EPOCHS, REPEATS
from ascert.spec import steps as st
from ascert.spec.fields import (
    ATOMIC_OP,
    ATOMIC_TYPE,
    CAST_SATURATION,
    FLOAT_SATURATION,
    GLOBAL,
    HIFLOAT8,
    INTEGER_SATURATION,
)
from ascert.spec.paths import OUTBOUND, PATHS, Direction


def add_cases(builder: CaseBuilder) -> None:
    for times in (count + 3 for count in REPEATS):
        for slug, path in builder.slugs.items():
            _copies(builder, f"loop/{slug}/repeats/{times}", path, times)
        _atomics(builder, times)
        if times < REPEATS[-1]:
            _registers(builder, f"ctrl/repeats/{times}", times)
            _computations(builder, times)
    for epoch in EPOCHS:
        _epochs(builder, epoch)


def _copies(builder: CaseBuilder, prefix: str, path: Direction, times: int) -> None:
    """Each copy has a place of its own, so that one read at the end shows them all."""
    unit, row = builder.unit, PATHS[path]
    ways = ["one-set"]
    if times < REPEATS[-1]:
        ways += ["set-and-reset", "set-only", *(["pad-value"] if row.has_default_fill else [])]
    for way in ways:
        if not (s := builder.case(f"{prefix}/{way}", "loop.persists")):
            continue
        choices = SeededChoices(s.id)
        copies = 3 * times if way == "set-and-reset" else times
        # Bytes can lie side by side in GM, but the buffer is written in whole blocks.
        length, slot = (8, 2 * unit) if row.pads else (4, unit)
        s.add(st.Write(row.source, 0, s.visible_bytes(9 * unit).hex()))
        s.add(st.Fill(row.destination, 0, copies * slot, MARKER))
        for turn in range(copies):
            source_stride = unit * (1 + turn % 3 if way != "one-set" else 1)
            setting = one_loop(path, 0, 2, *row.sides(source_stride, unit if row.pads else 8))
            if way == "set-and-reset" and s.loops.settings(path):
                s.reset_loop(path)
            elif way == "pad-value":
                s.add(st.SetPadValue("int8_t", turn % 251))
            elif way == "set-and-reset" and choices.one_in(3):
                pass  # with no period, each slot of a ring sees both states
            elif way != "one-set" or turn == 0:
                s.loop(setting)
            ub, gm = row.sides(turn % 5 * unit, turn * slot)
            padding = {"leftPadding": 1} if way == "pad-value" else {"isPad": True}
            s.add(builder.copy(path, ub=ub, gm=gm, length=length, **padding))
        s.add(st.Read(row.destination, 0, copies * slot))


def _atomics(builder: CaseBuilder, times: int) -> None:
    """Atomic adds to one address, where each must see the last, and to many, to fill a buffer."""
    unit = builder.unit
    for route, where in product(("copy", "l0c"), ("one-place", "many-places")):
        is_long = times > REPEATS[-1]
        if is_long and (route, where) != ("copy", "one-place"):
            continue
        if s := builder.case(f"atomic/repeats/{times}/{route}/{where}", "atomic.apply"):
            places = 1 if where == "one-place" else times // 2
            s.add(st.Write("UB", 0, hex_of(range(1, 1 + unit), "int32_t")))
            s.add(st.Fill("GM", 0, 2 * places * unit, 1))
            s.set(ATOMIC_TYPE, "int32_t")
            for turn in range(times):
                gm = turn % places * 2 * unit
                if route == "l0c":
                    s.add(
                        st.CopyOut(
                            "L0C", "int32_t", gm, hex_of([turn + 1] * (unit // 4), "int32_t")
                        )
                    )
                else:
                    style = STYLES[turn % 2 * 2]
                    s.add(builder.copy(OUTBOUND, style, ub=turn % 3 * unit, gm=gm, dtype="int32_t"))
            s.add(st.Read("GM", 0, 2 * places * unit))


def _registers(builder: CaseBuilder, prefix: str, times: int) -> None:
    fields = [
        field
        for key, field in builder.spec.fields.items()
        if key not in (HIFLOAT8, FLOAT_SATURATION)
    ]
    dtypes, setters = builder.spec.dtypes("SetAtomicAdd"), list(SETTERS.values())
    if s := builder.case(f"{prefix}/set-and-reset", "ctrl.set"):
        for turn in range(times):
            field = fields[turn % len(fields)]
            s.set(field.id, 1 - field.default)
            s.get(field.id)
            s.add(st.ResetCtrlSpr(*field.bits))
            s.get(field.id)
    undoers: dict[str, st.Step] = {"disable": st.DisableDmaAtomic(), "init": st.InitSocState()}
    for name, undo in undoers.items():
        if s := builder.case(f"{prefix}/setter-and-{name}", "atomic.setters"):
            for turn in range(times):
                s.add(setters[turn % len(setters)](dtypes[turn % len(dtypes)]))
                s.get(ATOMIC_TYPE)
                s.add(undo)
                s.get(ATOMIC_TYPE)
    if s := builder.case(f"{prefix}/refusals", "call.refusal-changes-nothing"):
        s.set(GLOBAL, 0)
        s.add(*[st.SetCtrlSpr(turn % 5, turn % 5, 1) for turn in range(times)])
        s.set(ATOMIC_OP, 1)
        s.get(GLOBAL, ATOMIC_OP)


def _computations(builder: CaseBuilder, times: int) -> None:
    """Many computations under a mode that is set once. The operands repeat, to exercise a cache."""
    kind = builder.spec.fields[HIFLOAT8].dtypes[0]
    for area in ("cast", "arith", "mmad"):
        if s := builder.case(f"{area}/repeats/{times}", "ctrl.set"):
            s.set(HIFLOAT8 if area == "mmad" else FLOAT_SATURATION, 1)
            for turn in range(times):
                number = 1 + turn % (times // 2)
                if area == "cast":
                    s.add(
                        cast_call(
                            "float", "half", "RINT", "SAT", bits_of([number / 3, 1e6], "float")
                        )
                    )
                elif area == "arith":
                    s.add(st.Add("half", *[hex_of([number, 60000], "half")] * 2))
                else:
                    s.add(st.Mmad(kind, kind, 1, 1, 1, f"{8 + number % 80:02x}", "09"))


def _epochs(builder: CaseBuilder, epoch: int) -> None:
    """A use, then exactly `epoch` changes of state, which may wrap a counter, then the use."""
    unit = builder.unit
    for use in (kind for kind in builder.kinds if kind.is_use):
        ways = ["sets", "sets-and-resets"] if use.path else ["sets"]
        ways += ["pad-values"] if use.path and PATHS[use.path].has_default_fill else []
        area = f"loop/{PATHS[use.path].slug}" if use.path else f"state/{use.name}"
        for way in ways:
            if not (
                s := builder.case(
                    f"{area}/repeats/{epoch}-between-uses/{way}",
                    "loop.persists" if use.path else "ctrl.set",
                )
            ):
                continue
            if not use.path:
                _ctrl_epoch(s, use, epoch)
                continue
            for turn in range(epoch + 1):
                if way == "pad-values":
                    s.add(st.SetPadValue("int8_t", turn % 251))
                else:
                    if turn and way == "sets-and-resets":
                        s.reset_loop(use.path)
                    s.loop(one_loop(use.path, 0, 2 + turn % 3, unit, 2 * unit))
                if turn in (0, epoch):
                    s.copy_on(use.path, **{"leftPadding": 1} if way == "pad-values" else {})


def _ctrl_epoch(s: CaseScript, use: Kind, epoch: int) -> None:
    deciding = next((key for key in DECIDING.get(use.name, ()) if key != GLOBAL), GLOBAL)
    other = INTEGER_SATURATION if use.name == "Cast" else CAST_SATURATION
    walker = Walker(s, SeededChoices(s.id), [deciding])
    s.set(FLOAT_SATURATION, "saturate")
    walker.call(use)
    again = s.steps[-2:] if use.name == "CopyOut" else s.steps[-1:]
    for turn in range(1, epoch):
        s.set(other, turn % 2)
    field = s.spec.fields[deciding]
    s.set(deciding, "int32_t" if deciding == ATOMIC_TYPE else 1 - field.default)
    s.add(*again)
