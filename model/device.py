"""The model as a device, and as plain functions for use from Python."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib import metadata
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from ascert.model.advice import advice_on, other_readings
from ascert.model.compute import operands_of
from ascert.model.expected import RegisterBits
from ascert.model.machine import Machine
from ascert.model.numerics.arrays import greatest, keep_freed_memory
from ascert.model.outcome import Outcome, Violation
from ascert.model.trace import Trace, WorkLimitError
from ascert.spec import steps as st
from ascert.spec.convert import unknown_name
from ascert.spec.dtypes import ARRAY_TYPE, NIBBLE, SIZE, DType, array_type, has_four_bits
from ascert.spec.language import Note, UserError, note
from ascert.spec.loader import load_spec
from ascert.spec.program import parse_steps
from ascert.spec.protocol import MAIN_PRODUCT, full_hello
from ascert.spec.rulebook import Spec


@dataclass(frozen=True)
class Execution:
    """One outcome for each step, and warnings about the state that the program ends in."""

    steps: list[st.Step]
    outcomes: list[Outcome]
    left_on: list[Note]
    trace: Trace
    product: str

    @property
    def violations(self) -> list[Violation]:
        return [
            violation._replace(step=index)
            for index, outcome in enumerate(self.outcomes)
            for violation in outcome.violations
        ]

    @property
    def warnings(self) -> list[Note]:
        return [item for of_step in self.warnings_by_step for item in of_step] + self.left_on

    @cached_property
    def warnings_by_step(self) -> list[list[Note]]:
        trace, outcomes = self.trace, self.outcomes
        found = [
            [*outcome.cautions, *advice_on(step, outcome, trace.spec)]
            for step, outcome in zip(self.steps, outcomes, strict=True)
        ]
        for point, taken in trace.consulted.items():
            differing = defaultdict(list)
            for other in () if point in trace.chosen else trace.spec.points[point].readings:
                for index in self._changed_by(point, other) if other != taken else ():
                    differing[index].append(other)
            for index, others in differing.items():
                found[index].append(other_readings(point, taken, others, outcomes[index]))
        return found

    def _changed_by(self, point: str, reading: str) -> Iterator[int]:
        """The steps that have another answer if this one point is read otherwise."""
        machine = Machine(self.trace.spec, {**self.trace.chosen, point: reading}, self.product)
        with suppress(WorkLimitError):
            for index, (step, outcome) in enumerate(zip(self.steps, self.outcomes, strict=True)):
                if machine.step(step).answer != outcome.answer:
                    yield index

    @property
    def replies(self) -> list[dict[str, Any]]:
        """As the protocol has them."""
        return [reply_to(outcome) for outcome in self.outcomes]


def run(
    steps: Sequence[st.Step | dict[str, Any]],
    readings: Mapping[str, str] | None = None,
    spec: Spec | None = None,
    product: str = MAIN_PRODUCT,
    *,
    edition: str | None = None,
) -> Execution:
    """Run a program from power-on. Raises `UserError` if it is malformed, or `WorkLimitError`."""
    spec = spec or load_spec()
    readings = spec.required_readings(edition, readings or {}, product)
    machine, program = Machine(spec, readings, product), parse_steps(steps)
    outcomes = [machine.step(step) for step in program]
    return Execution(program, outcomes, machine.state_left_on(), machine.trace, product)


def cast(
    values: NDArray[Any],
    dst: DType,
    round_mode: st.RoundMode = "UNKNOWN",
    *,
    saturate: bool = False,
    src: DType | None = None,
) -> NDArray[Any]:
    """Cast an array in global mode. Name a type that travels as uint8, as hifloat8_t, in `src`."""
    call = _cast_call(values.dtype, src, dst, round_mode, bool(saturate))
    return call.compute({"src": values}).reshape(values.shape)


class ModelDevice:
    """`hello()` and `run(steps)` in the protocol's terms. `rules` is a folder of amendments."""

    def __init__(
        self,
        rules: str | Path | None = None,
        readings: Mapping[str, str] | None = None,
        product: str = MAIN_PRODUCT,
        *,
        edition: str | None = None,
    ) -> None:
        self._spec = load_spec(Path(rules) if rules else None)
        readings = self._spec.required_readings(edition, readings or {}, product)
        self._readings, self._product = readings, product

    def hello(self) -> dict[str, Any]:
        ops = [op for op in st.OPS if self._spec.has_op(op)]
        hello = msgspec.to_builtins(
            full_hello("ascert-model", self._product, self._spec.extensions)
        )
        return {**hello, "ops": ops, "version": metadata.version("ascert")}

    def run(self, steps: list[dict[str, Any]]) -> list[dict[str, Any]] | dict[str, str]:
        try:
            return run(steps, self._readings, self._spec, self._product).replies
        except (UserError, WorkLimitError) as error:
            return {"msg": "skip", "reason": str(error)}

    def run_arrays(self, steps: list[dict[str, Any]]) -> NDArray[Any]:
        arrays = {key: item for key, item in steps[-1].items() if isinstance(item, np.ndarray)}
        program = parse_steps([*steps[:-1], steps[-1] | dict.fromkeys(arrays, "")])
        readings = tuple(self._readings.items())
        return _array_call(self._spec, readings, self._product, *program).compute(arrays)


class _ArrayCall:
    """The last step of a program, a Cast or an elementwise op, ready for arrays as its vectors."""

    def __init__(self, machine: Machine, program: st.Program) -> None:
        keep_freed_memory()
        last = [machine.step(step) for step in program][-1]
        if problem := violation_note(last.violations[0]) if last.violations else last.outside:
            raise UserError(problem)
        self._step, self._operation = program[-1], machine.compute.last_operation
        self._result_type = array_type(self._operation.result_type)

    def compute(self, arrays: Mapping[str, Any]) -> NDArray[Any]:
        if isinstance(step := self._step, st.Cast) and has_four_bits(step.srcType):
            arrays = {name: _nibbles(values, step.srcType) for name, values in arrays.items()}
        first, *others = operands_of(step, arrays)
        for name, other in zip(list(st.op_of(step).operands)[1:], others, strict=True):
            if other.size != first.size:
                raise UserError("input.length", name=name, size=other.nbytes, expected=first.nbytes)
        return self._operation.apply(first, *others).view(self._result_type)


@lru_cache(maxsize=16)
def _array_call(
    spec: Spec, readings: tuple[tuple[str, str], ...], product: str, *program: st.Step
) -> _ArrayCall:
    return _ArrayCall(Machine(spec, dict(readings), product, dry=True), program)


@lru_cache(maxsize=1 << 10)
def _cast_call(
    kind: np.dtype[Any], src: DType | None, dst: DType, round_mode: st.RoundMode, saturate: bool
) -> _ArrayCall:
    spec = load_spec()
    src = src or next((key for key, name in ARRAY_TYPE.items() if name == kind.name), None)
    if src is None or SIZE.get(src) != kind.itemsize or not kind.isnative:
        raise UserError(unknown_name(src or kind, SIZE))
    setup = []
    for field in (spec.fields[key] for key in st.OPS["Cast"].saturation or ()):
        on = field.code_of("saturate")
        setup.append(st.SetCtrlSpr(*field.bits, on if saturate else 1 - on))
    takes_sat_mode = spec.casts.get((src, dst), ((), False))[1]
    sat_mode: st.SatMode = "SAT" if takes_sat_mode else "UNKNOWN"
    step = st.Cast(srcType=src, dstType=dst, roundMode=round_mode, satMode=sat_mode, src="")
    return _ArrayCall(Machine(spec, dry=True), [*setup, step])


def _nibbles(values: NDArray[Any], dtype: DType) -> NDArray[np.uint8]:
    """ml_dtypes gives the high bits of an int4 no meaning, and some of its operations set them."""
    codes = np.ascontiguousarray(values).ravel().view(np.uint8)
    if not codes.size or greatest(codes) <= NIBBLE:
        return codes
    if values.dtype.name == ARRAY_TYPE["int4b_t"]:
        return codes & np.uint8(NIBBLE)
    index = int(np.argmax(codes > NIBBLE))
    raise UserError("input.high-nibble", name="values", index=index, dtype=dtype)


def violation_note(violation: Violation) -> Note:
    """The rule, parameter, value and allowed range of a broken rule."""
    rule, _, params, value, allowed, _ = violation
    shown = f"{', '.join(params)} = {value}" if params else value
    key = "model.violation-value" if value else "model.violation-bare"
    return note("model.violation" if allowed else key, rule=rule, value=shown, allowed=allowed)


def reply_to(outcome: Outcome) -> dict[str, Any]:
    reply: dict[str, Any] = {}
    if outcome.violations:
        first = outcome.violations[0]
        error = {"kind": first.kind, "message": violation_note(first).in_("en")}
        return {"error": error | ({"param": first.params[0]} if first.params else {})}
    if isinstance(outcome.expected, RegisterBits):
        reply["value"] = (outcome.expected.value + (1 << 63)) % (1 << 64) - (1 << 63)
    elif outcome.expected:
        reply["data"] = outcome.expected.data.hex()
    if outcome.cautions:
        reply["warning"] = " ".join(warning.in_("en") for warning in outcome.cautions)
    return reply
