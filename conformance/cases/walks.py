"""Long programs of calls drawn at random, in which every step's effect is read.

What one call leaves behind in a unit, and a later call of another kind picks up, has no bin.
"""

from itertools import product

from ascert.conformance.cases.builder import CaseBuilder, CaseScript
from ascert.conformance.programs.arithmetic_operands import elementwise_steps, modest_values
from ascert.conformance.programs.calls import STYLES, cast_call, loop_call, sat_modes
from ascert.conformance.programs.choices import Choices, SeededChoices
from ascert.conformance.programs.ctrl_calls import ATOMIC_OPERATIONS, SETTERS
from ascert.conformance.programs.histories import DECIDING, every_kind
from ascert.conformance.programs.matrices import small_operands
from ascert.conformance.programs.operations import Operation, arithmetic_of, casts_of
from ascert.conformance.programs.pools import pool_of
from ascert.conformance.programs.walker import Walker
from ascert.model.features.matrices import TILE
from ascert.model.switches import read_as
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, short_name
from ascert.spec.fields import FLOAT_SATURATION, HIFLOAT8
from ascert.spec.paths import PATHS
from ascert.spec.schema import OperandsRule

_CALLS = 120
_TYPES = {"loop": ("int8_t", "half"), "ctrl": ("int32_t", "float")}  # `state` has all the atomics'


def add_cases(builder: CaseBuilder) -> None:
    dtypes = builder.spec.dtypes("SetAtomicAdd")
    for area, dtype, level in product(("loop", "ctrl", "state"), dtypes, ("valid", "refusals")):
        name = f"{area}/walk/calls/{short_name(dtype)}/{level}"
        rule = "ctrl.set" if area == "ctrl" else "copy.blocks"
        if dtype in _TYPES.get(area, dtypes) and (s := builder.case(name, rule)):
            _calls(s, area, dtype, level == "refusals")
    for number in range(24):
        area = "state" if number % 3 else "loop"
        if s := builder.case(f"{area}/walk/memory/{number}", "copy.blocks"):
            _memory(s, area == "state")
        if s := builder.case(f"arith/walk/{number}", "ctrl.set"):
            _numbers(s)
    for number in range(6):
        if s := builder.case(f"mmad/walk/{number}", "mmad.product"):
            _products(s)


def _calls(s: CaseScript, area: str, dtype: DType, refusals: bool) -> None:
    """Calls of every kind that the area's profile has."""
    choices, spec = SeededChoices(s.id), s.spec
    fields = [key for key in spec.fields if key != HIFLOAT8 and area != "loop"]
    same_size = [each for each in spec.dtypes("SetAtomicAdd") if SIZE[each] == SIZE[dtype]]
    walker = Walker(
        s, choices, [*fields, *fields[:2]], (dtype, choices.pick(same_size)), shared=True
    )
    kinds = [kind for kind in every_kind() if refusals or not kind.refused]
    if area == "loop":
        kinds = [kind for kind in kinds if kind.path or kind.op in ("SetPadValue", "InitSocState")]
    else:
        s.set(FLOAT_SATURATION, "saturate")  # its power-on value is open
        kinds = [
            kind for kind in kinds if area == "state" or not (kind.path or kind.op == "SetPadValue")
        ]
    uses = [kind for kind in kinds if kind.is_use and (kind.path or area == "ctrl")]
    kinds += 3 * uses + [kind for kind in kinds if kind.op.startswith(("SetCtrl", "SetAtomic"))]
    walker.call(next(kind for kind in uses if st.OPS[kind.op].family == "copy"))
    for turn in range(_CALLS):
        walker.call(choices.pick(kinds), observed=choices.one_in(2))
        if choices.one_in(6):
            walker.overwrite()
        if turn % 12 == 11:
            walker.read_all()


def _memory(s: CaseScript, uses_ctrl: bool) -> None:
    """Loads and stores over the same few blocks, with no back-door step to flush a buffer."""
    choices, unit = SeededChoices(s.id), s.builder.unit
    size, start, dtype = 12 * unit, s.builder.ub, choices.pick(s.spec.dtypes("CopyOut"))
    places = dict.fromkeys(("GM", "UB"), 0)  # in blocks; most copies follow on from the last
    for _ in range(_CALLS // 20):
        s.add(
            *[
                st.Write(
                    memory, start, modest_values((s.id, len(s.steps), memory), dtype, size).hex()
                )
                for memory in ("GM", "UB")
            ]
        )
        for _ in range(16):
            path, kind = PATHS[choices.pick(list(PATHS))], choices.below(12)
            for memory in places:
                places[memory] = (places[memory] + choices.pick((1, 1, 1, 0, 0, -1, 2))) % 4
            gm, ub = (start + places[memory] * unit for memory in ("GM", "UB"))
            if kind == 0:
                was_set = s.loops.settings(path.name)
                if was_set:
                    s.reset_loop(path.name)
                if not was_set or choices.one_in(2):
                    sizes = choices.pick(((2, 1), (1, 2), (2, 3), (3, 2)))
                    s.loop(loop_call(path.name, *sizes, (unit, 3 * unit), (unit, 3 * unit)))
            elif kind == 1 and uses_ctrl:
                setter = SETTERS[choices.pick(ATOMIC_OPERATIONS)]
                s.add(choices.pick((setter(dtype), st.DisableDmaAtomic(), st.DisableDmaAtomic())))
            elif kind < 4 and uses_ctrl:
                s.add(st.CopyOut("L0C", dtype, gm, modest_values(len(s.steps), dtype, unit).hex()))
            else:
                length = choices.pick((unit, unit, 8, 20))
                offset = (
                    0 if s.loops.settings(path.name) or length == unit else choices.pick((0, 0, 8))
                )
                fields = {"ub": ub, "gm": gm + offset, "length": length, "isPad": True}
                s.add(s.builder.copy(path.name, choices.pick(STYLES), dtype=dtype, **fields))
            if choices.one_in(8):
                s.add(st.Read(path.destination, start, size))
        s.add(st.Read("GM", start, size), st.Read("UB", start, size))


def _numbers(s: CaseScript) -> None:
    """Short casts and vector ops among a few types, so that neighbours often share one."""
    choices, spec = SeededChoices(s.id), s.spec
    dtypes = {"float", *(choices.pick(spec.dtypes("Mul")) for _ in range(2))}
    casts = [each for each in casts_of(spec) if dtypes & {each.source, each.result}]
    vector = [
        each for each in arithmetic_of(spec, ()) if each.source in dtypes and not each.is_atomic
    ]
    fields = list(dict.fromkeys(DECIDING["Cast"] + DECIDING["elementwise"]))
    operation = choices.pick(vector)
    s.set(FLOAT_SATURATION, "saturate")
    for _ in range(_CALLS):
        if choices.one_in(2):
            operation = choices.pick(choices.pick((casts, vector)))
        if choices.one_in(3):
            s.set(choices.pick(fields), choices.below(2))
        s.add(_computation(s, choices, operation))


def _computation(s: CaseScript, choices: Choices, operation: Operation) -> st.Step:
    pool = pool_of(operation)
    places = pool.drawn(choices, choices.pick((1, 3, 8, 8, 17)), only_ordinary=choices.one_in(3))
    src, dst = operation.source, operation.result
    if operation.function:
        return elementwise_steps(st.OPS[operation.name], src, *pool.at(places))[0]
    mode, sat = choices.pick(s.spec.casts[src, dst][0]), choices.pick(sat_modes(s.spec, src, dst))
    return cast_call(src, dst, mode, sat, *pool.at(places))


def _products(s: CaseScript) -> None:
    """Shapes grow and shrink, and whole tiles are zero, where an earlier product left something."""
    choices, field = SeededChoices(s.id), s.spec.fields[HIFLOAT8]
    rows = s.spec.rule("mmad.product", OperandsRule).operands
    code, types = field.default, [choices.pick(rows)[:2], (field.dtypes[0], field.dtypes[0])]
    for _ in range(12):
        (a, b), (m, n, k) = (
            choices.pick(types),
            [choices.pick((1, 3, TILE, TILE, TILE + 1)) for _ in "mnk"],
        )
        if choices.one_in(4):
            s.set(HIFLOAT8, code := 1 - code)
        operands = []
        for dtype, shape in zip(read_as(s.spec, a, b, code), ((m, k), (k, n)), strict=True):
            matrix = small_operands(choices.data(shape[0] * shape[1]), dtype).reshape(shape).copy()
            if choices.one_in(3):
                matrix[:TILE, :TILE] = 0
            operands.append(matrix.tobytes().hex())
        s.add(st.Mmad(a, b, m, n, k, *operands))
