"""What there is to choose from: the spec, cut down to what a device declares."""

from functools import lru_cache
from math import lcm

from ascert.conformance.judging.admission import missing_capability
from ascert.conformance.programs.calls import STYLES, Style, alignment_unit, copy_call
from ascert.model.constraints import Constraint, constraints
from ascert.spec import steps as st
from ascert.spec.dtypes import CORE_DTYPES, OPTIONAL_DTYPES, DType
from ascert.spec.paths import PATHS, Direction
from ascert.spec.protocol import DEFAULT_GM_BYTES, Hello
from ascert.spec.rulebook import Spec
from ascert.spec.schema import OperandsRule, TypesRule


class Capabilities:
    def __init__(self, spec: Spec, hello: Hello) -> None:
        self.spec, self.hello = spec, hello
        self.block, self.unit = spec.amounts["copy.block"], alignment_unit(spec)
        self.fields = list(spec.fields.values())
        self.usable = spec.amounts["memory.ub-usable"]
        self.gm_bytes = min(hello.gmBytes, DEFAULT_GM_BYTES)
        lacking = spec.lacking(hello.product)
        self.refused_ops = [op for op in lacking if op in hello.ops]
        judged = not lacking.keys() >= {"SetCtrlSpr", "SetLoopModePara"}
        self.ops = set(hello.ops) - lacking.keys() if judged else set()
        self.dtypes = [t for t in CORE_DTYPES if hello.dtypes is None or t in hello.dtypes]
        self.paths = [path for path in PATHS if hello.paths is None or path in hello.paths]
        self.pad_types, self.atomic_types = (
            self.types_of("DataCopyPad"),
            self.types_of("SetAtomicAdd"),
        )
        self.has_memory = self.ops >= {"write", "read"}
        self.copy_types: dict[Style, list[DType]] = {}
        for style in STYLES:
            dtypes = self.dtypes if style == "data-copy" else self.pad_types
            if dtypes and self.paths and self.has_memory:
                sample = copy_call(
                    self.paths[0], style, self.block, ub=0, gm=0, length=0, dtype=dtypes[0]
                )
                self.copy_types |= {style: dtypes} if self.has(sample) else {}
        self.styles = list(self.copy_types)
        self.casts = [
            (src, dst, mode)
            for (src, dst), (modes, _) in spec.casts.items()
            for mode in modes
            if self.has(st.Cast(srcType=src, dstType=dst, roundMode=mode, src=""))
        ]
        self.arithmetic = [
            (op, dtype)
            for op in ("Add", "Sub", "Mul")
            if op in self.ops
            for dtype in self.types_of(op)
        ]
        operands = spec.rule("mmad.product", OperandsRule).operands
        self.matrices = [(a, b) for a, b, _ in operands if self.has(st.Mmad(a, b, 1, 1, 1, "", ""))]
        self.span = lru_cache(maxsize=None)(self._span)

    def has(self, step: st.Step) -> bool:
        return st.op_name(step) in self.ops and missing_capability([step], self.hello) is None

    def types_of(self, op: str) -> list[DType]:
        rule = next(rule for rule in self.spec.of_kind(TypesRule) if op in rule.calls)
        named = [dtype for dtype in OPTIONAL_DTYPES if dtype in (self.hello.dtypes or ())]
        return [dtype for dtype in rule.dtypes if dtype in self.dtypes or dtype in named]

    def limits(
        self, op: str, direction: Direction, dtype: DType | None = None
    ) -> tuple[Constraint, ...]:
        return constraints(self.spec, op, direction, dtype)

    def _span(
        self, op: str, direction: Direction, param: str, dtype: DType | None = None
    ) -> tuple[int, int, int]:
        """The least and greatest value, from 0 up, that all readings take, and their multiple."""
        low, high = st.c_range(op, param)
        limits = self.limits(op, direction, dtype)
        own = [each for limit in limits if limit.param == param for each in limit.variants()]
        multiple = lcm(*(limit.multiple for limit in own))
        return max([0, low, *(c.low for c in own)]), min([high, *(c.high for c in own)]), multiple
