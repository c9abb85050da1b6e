"""Every elementwise op of the table is generated, and a fault in it is found and shrunk."""

import json

import pytest
from fuzzing import search

from ascert.conformance.diagnosis.simplify import simpler_steps, single_elements
from ascert.conformance.programs.choices import SeededChoices
from ascert.conformance.verdicts.record import conclude
from ascert.devices.simple import Simple
from ascert.fuzz.generate import numbered_program
from ascert.fuzz.operands import elementwise
from ascert.fuzz.strategies import capabilities_for
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE
from ascert.spec.loader import load_spec
from ascert.spec.program import parse_steps

pytestmark = pytest.mark.unmeasured

SPEC = load_spec()
each_op = pytest.mark.parametrize("op", st.ops_in("elementwise"), ids=lambda op: op.name)


@each_op
def test_an_op_is_generated_only_with_its_extension(op):
    def is_sent(extensions):
        hello = Simple().hello() | {"ops": [op.name, "SetCtrlSpr"], "extensions": extensions}
        caps = capabilities_for(hello, SPEC)
        steps = [step for number in range(100) for step in numbered_program(caps, 1, number)]
        return op.name in map(st.op_name, steps)

    assert is_sent(list(st.EXTENSIONS))
    assert is_sent([]) == (not op.extension)


@each_op
def test_simpler_steps_are_well_formed(op):
    for dtype in SPEC.dtypes(op.name):
        for step in elementwise(SeededChoices(dtype), op, dtype, 40):
            simpler = [*simpler_steps(step), *single_elements(step, 0)]
            assert parse_steps(simpler) == simpler


@each_op
def test_a_fault_shrinks_to_one_element(op):
    class LosesLowBit(Simple):
        def hello(self):
            return super().hello() | {"ops": [op.name, "SetCtrlSpr"]}

        def vector_result(self, step):
            result = super().vector_result(step)
            if step["op"] != op.name:
                return result
            return (result.view(f"u{result.itemsize}") >> 1 << 1).view(result.dtype)

    record = conclude(search(LosesLowBit(), 1500, fail_fast=True))
    (cause,) = record.report.causes
    step = json.loads(record.files[cause.file])["steps"][-1]
    assert step["op"] == op.name
    assert {len(step[name]) for name in op.vectors} == {2 * SIZE[step["dtype"]]}
