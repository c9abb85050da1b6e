"""Copies that interfere: any three accesses to one line of GM, and any two styles in a row."""

from itertools import product

from msgspec.structs import replace

from ascert.conformance.cases.builder import CaseBuilder, CaseScript
from ascert.conformance.programs.arithmetic_operands import modest_values
from ascert.conformance.programs.calls import PADDED, STYLES, one_loop
from ascert.conformance.programs.choices import SeededChoices
from ascert.conformance.programs.ctrl_calls import ATOMIC_OPERATIONS, SETTERS
from ascert.conformance.programs.packing import Packing
from ascert.model.features.contents import SPARSE_PAGES
from ascert.model.features.hazards import OUTCOMES
from ascert.model.geometry import plan_transfer
from ascert.spec import steps as st
from ascert.spec.paths import INBOUND, OUTBOUND, PATHS, Direction

# The common accesses are tried in every order. Each rare one is tried with each common one.
_COMMON = ("load", "store", "part", "zeros", "copy-out", "add", "max", "copy-out-add")
_RARE = (
    "load-of-alias",
    "load-over-source",
    "load-from-before",
    "split",
    "ends",
    "from-before",
    "next",
    "next-max",
    "min",
)
_ALIAS = 1 << 16  # an address so much higher has the same offset in any page


def add_cases(builder: CaseBuilder) -> None:
    groups: dict[str, list[tuple[str, ...]]] = {
        f"{a}/{b}": [(a, b, c) for c in _COMMON] for a, b in product(_COMMON, repeat=2)
    }
    for rare in _RARE:
        groups[rare] = [each for x in _COMMON for each in ((x, rare, x), (x, rare), (rare, x))]
    for name, sequences in groups.items():
        if s := builder.case(f"atomic/traffic/one-line/{name}", "atomic.apply"):
            _SharedLine(s, is_long="zeros" in name).run(sequences)
    for page in SPARSE_PAGES:
        if s := builder.case(f"state/traffic/equal-pages/{page}", "atomic.apply"):
            _equal_pages(s, page)
    for slug, path in builder.slugs.items():
        if s := builder.case(f"copy/{slug}/traffic/overwritten-in-part", "copy.blocks"):
            _overwritten(s, path)
        for outcome in OUTCOMES:
            if s := builder.case(f"copy/{slug}/after-copy/{outcome}", "copy.blocks"):
                _forms(s, path, outcome)


class _SharedLine:
    """Runs each sequence of accesses on a line of its own. A repeat stores the same data."""

    def __init__(self, s: CaseScript, is_long: bool) -> None:
        self.script, self.builder = s, s.builder
        self.dtype = SeededChoices(s.id).pick(s.spec.dtypes("CopyOut"))
        self.size = s.builder.unit * (4 if is_long else 1)
        self.sources = {x: modest_values((s.id, x), self.dtype, self.size) for x in _COMMON + _RARE}
        self.sources["zeros"] = bytes(self.size)
        self.operation: str | None = None
        self.loaded = self.first_load = len(self.sources) * self.size
        self.last_source = 0

    def run(self, sequences: list[tuple[str, ...]]) -> None:
        s, start, unit = self.script, self.builder.gm, self.builder.unit
        pitch = self.size + unit
        size = len(sequences) * pitch
        s.add(st.Write("UB", 0, b"".join(self.sources.values()).hex()))
        s.add(st.Write("GM", start - unit, modest_values(s.id, self.dtype, size + unit).hex()))
        s.add(st.Fill("GM", start + _ALIAS, size, 0x3C))
        for number, sequence in enumerate(sequences):
            for turn, name in enumerate(sequence):
                s.add(self._access(name, start + number * pitch, turn))
        s.add(st.Read("GM", start - unit, size + unit))
        s.add(st.Read("UB", self.first_load, self.loaded - self.first_load))

    def _access(self, name: str, gm: int, turn: int) -> st.Step:
        copy, size = self.builder.copy, self.size
        if name == "load-over-source":  # it overwrites the source of the last store
            return copy(INBOUND, "data-copy", ub=self.last_source, gm=gm + size, length=size)
        if name.endswith("from-before"):  # it reaches the line, but does not start there
            gm, size = gm - self.builder.unit, size + self.builder.unit
        if name.startswith("load"):
            self.loaded += size
            gm += _ALIAS if name == "load-of-alias" else 0
            return copy(INBOUND, "data-copy", ub=self.loaded - size, gm=gm, length=size)
        operation = next((each for each in ATOMIC_OPERATIONS if name.endswith(each)), None)
        if operation != self.operation:
            self.script.add(SETTERS[operation](self.dtype) if operation else st.DisableDmaAtomic())
            self.operation = operation
        if name.startswith("copy-out"):
            return st.CopyOut("L0C", self.dtype, gm, self.sources[name].hex())
        ub = list(self.sources).index(name) * self.size
        if name.startswith("next"):  # it goes on where the last store ended, on both sides
            ub, gm = self.last_source + size, gm + size
        self.last_source = ub
        shapes = {
            "part": {"length": 12 - 4 * turn},  # each is shorter, so that all stay in sight
            "split": {"length": size // 2, "count": 2, "gm_gap": 8},  # as many bytes as a store
            "ends": {"length": 8, "count": 2, "gm_gap": size - 16},  # its first and last byte
        }
        if name in shapes:
            return copy(OUTBOUND, "compact", ub=ub, gm=gm, **shapes[name])
        return copy(OUTBOUND, "data-copy", dtype=self.dtype, ub=ub, gm=gm, length=size)


def _equal_pages(s: CaseScript, page: int) -> None:
    """Equal pages, which a sparse memory may share. It must separate them when one is written."""
    builder, pages = s.builder, (page, 2 * page, 3 * page)
    s.add(st.Fill("UB", 0, page, 1))
    s.loop(one_loop(OUTBOUND, 0, len(pages), 0, page))
    s.add(builder.copy(OUTBOUND, "data-copy", ub=0, gm=page, length=page))
    s.reset_loop(OUTBOUND)
    s.add(st.SetAtomicAdd("int8_t"), builder.copy(OUTBOUND, ub=0, gm=pages[0]))
    s.add(st.DisableDmaAtomic(), st.Fill("UB", 0, builder.unit, 3))
    s.add(builder.copy(OUTBOUND, ub=0, gm=pages[1], length=8))
    s.add(*[st.Read("GM", start, builder.unit) for start in pages])


def _overwritten(s: CaseScript, path: Direction) -> None:
    """Repeats a copy after another has overwritten part of its destination. It must run again."""
    unit = s.builder.unit
    copy = s.builder.copy(path, "data-copy", length=2 * unit)
    for shift in (unit, -unit):
        other = replace(copy, src=copy.src + 8 * unit, dst=copy.dst + shift)
        s.prepare(other)
        reads = s.prepare(copy, 2 * unit)
        s.add(copy, other, copy, *reads)


def _forms(s: CaseScript, path: Direction, outcome: str) -> None:
    """Each style of copy after each other, to show a flag or gap that the first leaves behind."""
    builder, unit, row = s.builder, s.builder.unit, PATHS[path]
    packing = Packing(s, {})
    for number, (before, style) in enumerate(product(STYLES, repeat=2)):
        places = (row.sides(builder.gm, builder.gm + (8 * number + x) * unit) for x in (0, 4))
        earlier, later = (
            builder.copy(path, each, ub=ub, gm=gm, count=2, length=8, ub_gap=1, gm_gap=8, **PADDED)
            for each, (ub, gm) in zip((before, style), places, strict=True)
        )
        for copy in (earlier, later):
            packing.watch(plan_transfer(copy, s.loops.setting(path), unit))
        address = row.buffer_fields.address
        changes = {"empty": {"blockCount": 0}, "refused": {address: getattr(earlier, address) + 4}}
        s.add(replace(earlier, **changes.get(outcome, {})), later)
    packing.finish(s.visible_bytes, is_varied=False)
