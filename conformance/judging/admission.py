"""Whether a program may be sent to a device, given what the device says of itself."""

from ascert.conformance.judging.fixed_ctrl import fixed_ctrl_of, without_writes
from ascert.conformance.programs.case import Case
from ascert.model.prediction import Readings, Requirements, predictions, requirements_of
from ascert.spec import steps as st
from ascert.spec.dtypes import OPTIONAL_DTYPES
from ascert.spec.language import Note, note
from ascert.spec.protocol import Hello
from ascert.spec.rulebook import Spec


def why_unfit(
    case: Case, needs: Requirements, spec: Spec, hello: Hello, readings: Readings
) -> Note | None:
    """`why_not` for a whole case, on a device whose CTRL may be fixed."""
    fixed = fixed_ctrl_of(spec, hello)
    sent = without_writes(case.steps) if fixed else case.steps
    reason = why_not(sent, needs, hello, case.power_on)
    if case.before and not reason:
        before = without_writes(case.before) if fixed else case.before
        runs = predictions(before, spec, readings, hello.product, dry=True)
        reason = why_not(before, requirements_of(runs), hello)
    return reason or (fixed.why_not(case) if fixed else None)


def why_not(
    program: st.Program, needs: Requirements, hello: Hello, power_on: bool = False
) -> Note | None:
    """The reason not to send the program; None if it can be sent and judged."""
    if needs.outside:
        return needs.outside
    if needs.diagnostic and not hello.checks:
        return note("run.needs-checks")
    if (power_on or needs.needs_power_on) and not hello.powerOn:
        return note("run.needs-power-on")
    if lacking := missing_capability(program, hello):
        return note("run.lacks", field=lacking[0], value=lacking[1])
    if unlisted := needs.extensions.difference(hello.extensions):
        return note("run.lacks", field="extensions", value=min(unlisted))
    if listed := needs.ruled_out_by.intersection(hello.extensions):
        return note("run.bare-code", extension=min(listed))
    if needs.gm_end > hello.gmBytes:
        return note("run.needs-gm", limit=hello.gmBytes)
    return None


def missing_capability(program: st.Program, hello: Hello) -> tuple[str, str] | None:
    """The first thing that the hello lacks for this program, as its field and the missing value."""
    for op in dict.fromkeys(map(st.op_name, program)):
        if op not in hello.ops:
            return "ops", op
        if not st.OPS[op].comes_with(hello.extensions):
            return "extensions", st.OPS[op].extension
    for step in program:
        dtype = getattr(step, "dtype", None)
        if dtype in OPTIONAL_DTYPES and dtype not in (hello.dtypes or ()):
            return "dtypes", dtype
    limits = {"dtypes": hello.dtypes, "paths": hello.paths, "modes": hello.modes}
    if hello.casts is None and all(listed is None for listed in limits.values()):
        return None
    for step in program:
        for name in step.__struct_fields__:
            field, value = _LISTED_IN.get(name, ""), getattr(step, name)
            listed = limits.get(field)
            if listed is not None and isinstance(value, str) and value not in listed:
                return field, value
        if isinstance(step, st.Cast) and hello.casts is not None:
            pair = (step.srcType, step.dstType)
            if not any(
                (src, dst) == pair and step.roundMode in modes for src, dst, modes in hello.casts
            ):
                return "casts", f"{step.srcType} → {step.dstType}, {step.roundMode}"
    return None


_LISTED_IN = {
    **dict.fromkeys(("dtype", "srcType", "dstType", "aType", "bType"), "dtypes"),
    "type": "paths",
    "mode": "modes",
}
