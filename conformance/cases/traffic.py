"""Loads, stores and calls that change state, in any order, with no back-door step between them.

A read or a write through the back door may flush a buffer, and so hide what it got wrong. Each
call here is likely to repeat an earlier one, or to touch the bytes that the last few touched.
"""

from itertools import product
from typing import Any

from ascert.conformance.cases.builder import CaseBuilder, CaseScript
from ascert.conformance.programs.arithmetic_operands import modest_in_any_type
from ascert.conformance.programs.calls import STYLES, copy_call, loop_call, pad_value
from ascert.conformance.programs.choices import SeededChoices
from ascert.conformance.programs.histories import Kind
from ascert.conformance.programs.packing import Packing
from ascert.conformance.programs.walker import Walker
from ascert.model.geometry import plan_transfer
from ascert.model.outcome import Transfer
from ascert.model.region import Region
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType
from ascert.spec.fields import ATOMIC_OP, ATOMIC_TYPE, FLOAT_SATURATION
from ascert.spec.paths import PATHS, Direction, Mem

_STEPS = 80
_RECENT = 3  # how far back a call looks for an address or a call to repeat
_LINE = 4  # blocks in a line of a cache
# For each area: the CTRL fields that it writes, and its programs of each level.
_AREAS = {
    "loop": ([], 24),
    "atomic": ([ATOMIC_TYPE, ATOMIC_OP], 15),
    "state": ([ATOMIC_TYPE, ATOMIC_OP], 24),
}


def add_cases(builder: CaseBuilder) -> None:
    for (area, (fields, count)), level in product(_AREAS.items(), ("valid", "refusals")):
        for number in range(count if level == "valid" else count // 3):
            name = builder.named(f"{area}/traffic/{level}/{number}")
            is_spare = bool(builder.path) and number > 0  # an extension has a small budget
            if s := builder.case(name, "copy.blocks", full=is_spare):
                _Traffic(s, fields, area != "atomic", level == "refusals").run()


class _Traffic(Walker):
    """Each program favours a few shapes of copy and kinds of call, so that they often collide."""

    script: CaseScript

    def __init__(self, s: CaseScript, fields: list[str], has_loops: bool, refusals: bool) -> None:
        choices, dtypes = SeededChoices(s.id), s.spec.dtypes("SetAtomicAdd")
        first = choices.pick(dtypes)
        second = choices.pick(
            [x for x in dtypes if x != first and SIZE[x] == SIZE[first]] or dtypes
        )
        super().__init__(s, choices, fields, (first, second))
        self._has_loops, self._refusals, unit = has_loops, refusals, self.unit
        self._packing = Packing(s, dict.fromkeys(s.builder.memories, s.builder.gm))
        # The starts and ends of what was last read or written.
        self._touched = {memory: [start] for memory, start in self._packing.free.items()}
        self._last: dict[Direction, Transfer] = {}
        lengths = (8, 20, unit, unit, unit + 8, 2 * unit, _LINE * unit)
        self._shapes = [
            {
                "length": choices.pick(lengths),
                "count": choices.pick((1, 1, 2)),
                "gm_gap": choices.pick((0, 0, unit)),
                "ub_gap": choices.below(2),
            }
            for _ in range(2)
        ]
        self._shapes += [{"length": unit}, {"length": choices.pick((8, 20, 2 * unit))}]
        self._stays = choices.pick((2, 3, 6))  # in 8: how often a copy goes where one just went

    def run(self) -> None:
        choices, script = self.choices, self.script
        kinds = [kind for kind in script.builder.kinds if self._is_wanted(kind)]
        uses = [kind for kind in kinds if kind.is_use]
        uses += [kind for kind in uses if kind.path] + 2 * [choices.pick(uses)]
        others = [kind for kind in kinds if not kind.is_use]
        others += 3 * [choices.pick(others)] + 3 * [x for x in others if x.op.startswith("SetAt")]
        earlier: list[st.Step] = []
        if self.fields:
            script.set(FLOAT_SATURATION, "saturate")  # its power-on value is open
        while len(script.steps) < _STEPS:
            if choices.below(5) < 3:
                self.call(choices.pick(uses))
            elif earlier and choices.one_in(3):
                self._change_state(choices.pick(earlier[-_RECENT:]))
            elif (kind := choices.pick(others)).refused:
                self.call(kind)
            else:
                earlier.append(self._state_call(kind))
                self._change_state(earlier[-1])
        self._packing.finish(self._content, is_varied=True)

    def _content(self, size: int) -> bytes:
        """Initial memory. Some lines are all zeros, which a device may store in a special way."""
        data, line = bytearray(modest_in_any_type((self.script.id, size), size)), _LINE * self.unit
        for start in range(0, size - 2 * line, line):
            if self.choices.one_in(8):
                data[start : start + 2 * line] = bytes(2 * line)
        return bytes(data)

    def _is_wanted(self, kind: Kind) -> bool:
        if kind.refused and not (self._refusals and kind.path):
            return False
        if "Loop" in kind.op:
            return self._has_loops
        if kind.path or kind.op in ("SetPadValue", "InitSocState"):
            return True
        is_computation = st.OPS[kind.op].family in ("cast", "elementwise", "matrix")
        return bool(self.fields) and not is_computation and kind.op != "GetCtrlSpr"

    def _change_state(self, step: st.Step) -> None:
        if isinstance(step, st.SetLoopModePara):
            self.script.end_loop(step.type)
        self.script.loop(step)

    def _settings(self, path: Direction) -> list[st.SetLoopModePara]:
        """Loop settings that differ only in their sizes. Some have the same product of sizes."""
        strides = self.unit, 3 * self.unit
        sizes = [*2 * [(2, 3), (3, 2), (2, 1), (1, 2)], (1, 1)]
        if not self._refusals:  # an invalid copy that would move nothing is outside the suite
            sizes += [(0, 2), (2, 0)]
        return [loop_call(path, *each, strides, strides) for each in sizes]

    def _place(self, memory: Mem, is_fresh: bool) -> int:
        """An aligned address. Unless `is_fresh`, it is likely at or just before a recent access."""
        start = self._packing.free[memory] + self.unit - 1
        if not is_fresh:
            start = self.choices.pick([start, *self._touched[memory][-2 * _RECENT :]])
            start -= self.unit if self.choices.one_in(6) else 0
        return start - start % self.unit

    def _copy(self, kind: Kind, observed: bool, padded: bool) -> None:
        memory: Mem = PATHS[kind.path].destination if kind.path else "GM"
        dtype, free = self._atomic_type() or self.dtypes[0], self._packing.free
        start = self._place(memory, is_fresh=self.choices.below(8) >= self._stays)
        if kind.path:
            destination = self._transfer(kind, kind.path, dtype, start)
        elif dtype in self.spec.dtypes("CopyOut"):
            self.script.add(st.CopyOut("L0C", dtype, start, self._values(self.unit).hex()))
            self._packing.watch_region(memory, destination := Region(start, self.unit))
        else:
            return
        self._touched[memory] += [destination.addr, max(destination.addr, destination.end - 1)]
        free[memory] = max(free[memory], destination.end)

    def _transfer(self, kind: Kind, name: Direction, dtype: DType, start: int) -> Region:
        choices, unit, path, last = self.choices, self.unit, PATHS[name], self._last.get(name)
        block, source = self.script.builder.block, self._place(path.source, is_fresh=False)
        if last and last.source and choices.one_in(2):  # the same bytes again, or the next
            source = choices.pick((last.source.addr, last.source.end + -last.source.end % unit))
        if last and choices.one_in(8):
            start = last.destination.addr
        fields: dict[str, Any] = dict(choices.pick(self._shapes))
        if self.script.loops.settings(name):  # the settings leave room for one block
            fields = {"length": min(fields["length"], unit)}
        else:
            sides = choices.pick(((0, 0), (0, 0), (1, 0), (0, block // SIZE[dtype])))
            fields |= {"leftPadding": sides[0], "rightPadding": sides[1]}
        if choices.one_in(16) and not kind.refused:
            fields["count"] = 0
        style = choices.pick((STYLES[0], *STYLES))
        fields |= {"isPad": choices.one_in(3), "paddingValue": pad_value(self.spec, dtype)}
        ub, gm = path.sides(source, start)
        step = copy_call(name, style, block, ub=ub, gm=gm, dtype=dtype, **fields)
        self.script.add(self._made_invalid(step) if kind.refused else step)
        self._last[name] = transfer = plan_transfer(step, self.script.loops.setting(name), unit)
        assert transfer.source
        self._packing.watch(transfer)
        self._touched[path.source] += [source, max(source, transfer.source.end - 1)]
        return transfer.destination
