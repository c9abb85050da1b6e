"""What the generators may choose from: the rules, cut down to what a device declares."""

from functools import lru_cache, partial
from math import lcm
from typing import Any

from msgspec.structs import replace

from ascert.conformance.judging.admission import missing_capability
from ascert.conformance.judging.fixed_ctrl import CTRL_CALLS, fixed_ctrl_of
from ascert.conformance.programs.calls import STYLES, Style, alignment_unit, copy_call
from ascert.conformance.reach import Reach
from ascert.conformance.selection import ATOMICS
from ascert.fuzz.limits import ExtraLimits
from ascert.model.constraints import constraints
from ascert.spec import steps as st
from ascert.spec.dtypes import CORE_DTYPES, OPTIONAL_DTYPES, DType
from ascert.spec.fields import ATOMIC_OP, ATOMIC_TYPE
from ascert.spec.paths import PATHS, Direction, paths_with
from ascert.spec.protocol import DEFAULT_GM_BYTES, Hello
from ascert.spec.rulebook import Spec
from ascert.spec.schema import OperandsRule

COPY_OP: dict[Style, str] = {
    style: st.op_name(copy_call(next(iter(PATHS)), style, 1, ub=0, gm=0, length=0))
    for style in STYLES
}


class Capabilities:
    def __init__(self, spec: Spec, hello: Hello, reach: Reach | None = None) -> None:
        """For a device whose CTRL is fixed, `fixed_setting` is the writes that set that value.

        Every program begins with them, so that the model is in the same mode as the device.
        """
        fixed = fixed_ctrl_of(spec, hello)
        self.fixed_setting = fixed.setting if fixed else []
        if fixed:
            hello = replace(hello, ops=[op for op in hello.ops if op not in CTRL_CALLS])
        hello = reach.narrowed(hello) if reach else hello
        self.spec, self.hello, self.reach = spec, hello, reach
        self.limits, self.extra_limits = partial(constraints, spec), ExtraLimits(spec)
        self.span = lru_cache(maxsize=None)(self._span)
        self.types_of = lru_cache(maxsize=None)(self._types_of)
        self.block, self.unit = spec.amounts["copy.block"], alignment_unit(spec)
        self.has_atomics = not reach or ATOMICS not in reach.banned
        left_out = () if self.has_atomics else (ATOMIC_TYPE, ATOMIC_OP)
        self.fields = [field for field in spec.fields.values() if field.id not in left_out]
        self.gm_bytes = min(hello.gmBytes, DEFAULT_GM_BYTES)
        # The id of the rule that gives the size of each path's buffer, and the bytes that we use.
        paths = paths_with(spec.extensions_among(hello.extensions))
        self.size_rule = {name: spec.rule_on(name, "memory.ub") for name in paths}
        self.usable = {name: spec.amounts[spec.rule_on(name, "memory.ub-usable")] for name in paths}
        # These paths are sent by name, so their codes are never sent as bare numbers.
        self.named_codes = {path.code for path in paths.values()}
        lacking = spec.lacking(hello.product)
        self.refused_ops = [op for op in lacking if op in hello.ops]
        known = {name for name, op in st.OPS.items() if op.comes_with(hello.extensions)}
        # On a product with neither certified call, only their refusal is judged.
        is_judged = not lacking.keys() >= {"SetCtrlSpr", "SetLoopModePara"}
        self.ops = known.intersection(hello.ops) - lacking.keys() if is_judged else set()
        self.has_memory = self.ops >= {"write", "read"}
        self.dtypes = [t for t in CORE_DTYPES if hello.dtypes is None or t in hello.dtypes]
        self.paths = [path for path in paths if hello.paths is None or path in hello.paths]
        self.pad_types = self.types_of("SetPadValue")
        self.atomic_types = self.types_of("SetAtomicAdd") if self.has_atomics else []
        self.copy_types: dict[Style, list[DType]] = {}
        for style, op in COPY_OP.items():
            dtypes = self.types_of(op) if spec.types_rule(op) else self.dtypes
            can_copy = dtypes and self.paths and self.has_memory
            if can_copy and self.has(self.copy(self.paths[0], style, dtypes[0], 0)):
                self.copy_types[style] = dtypes
        self.styles = list(self.copy_types)
        self.casts = [
            (src, dst, mode)
            for (src, dst), (modes, _) in spec.casts_with(hello.extensions).items()
            for mode in modes
            if self.has(st.Cast(srcType=src, dstType=dst, roundMode=mode, src=""))
        ]
        elementwise = [op.name for op in st.ops_in("elementwise") if op.name in self.ops]
        self.elementwise = [(op, dtype) for op in elementwise for dtype in self.types_of(op)]
        operands = spec.rule("mmad.product", OperandsRule).operands
        self.matrices = [(a, b) for a, b, _ in operands if self.has(st.Mmad(a, b, 1, 1, 1, "", ""))]

    def has(self, step: st.Step) -> bool:
        is_listed = st.op_name(step) in self.ops and missing_capability([step], self.hello) is None
        return is_listed and self.is_in_reach(step)

    def is_in_reach(self, step: st.Step) -> bool:
        return not self.reach or step in self.fixed_setting or self.reach.allows(step)

    def _types_of(self, op: str) -> list[DType]:
        """The op's types that the device has. Empty if no `types` rule names the op."""
        rule = self.spec.types_rule(op)
        named = [dtype for dtype in OPTIONAL_DTYPES if dtype in (self.hello.dtypes or ())]
        return [t for t in rule.dtypes if t in self.dtypes or t in named] if rule else []

    def copy(
        self, path: Direction, style: Style, dtype: DType, length: int, **fields: Any
    ) -> st.Copy:
        """A copy of one block, from address 0 to address 0 unless `fields` say otherwise."""
        fields = {"ub": 0, "gm": 0} | fields
        return copy_call(path, style, self.block, length=length, dtype=dtype, **fields)

    def _span(
        self, op: str, path: Direction | None, param: str, dtype: DType | None = None
    ) -> tuple[int, int, int]:
        """The least and greatest non-negative values that all readings allow, and their step."""
        low, high = st.c_range(op, param)
        limits = self.limits(op, path, dtype)
        own = [each for limit in limits if limit.param == param for each in limit.variants()]
        low, high = max([0, low, *(x.low for x in own)]), min([high, *(x.high for x in own)])
        return low, high, lcm(*(limit.multiple for limit in own))
