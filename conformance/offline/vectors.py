"""An export as `$readmemh` files for a datapath block, which sees one element at a time.

The block has no CTRL calls. The register's value is worked out here, and goes with each element.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, get_args

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ascert.conformance.judging.session import Session, starting_readings
from ascert.conformance.offline.bundle import Bundle, Manifest
from ascert.conformance.offline.jsonl import requests_of, unconnected
from ascert.conformance.results import Scope
from ascert.conformance.selection import UNDECLARED, USES
from ascert.model.expected import Elements
from ascert.model.prediction import Prediction
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType
from ascert.spec.language import UserError, say
from ascert.spec.protocol import Hello

FORMAT = "vectors"
HEADER = "vectors.svh"
_OPS = [op.name for op in st.OPS.values() if op.family in ("cast", "elementwise")]
_CTRL_WRITES = ["SetCtrlSpr", "ResetCtrlSpr"]
# A byte each in `op.hex`, the first one highest. The codes of types and modes are those of C.
_CODES: dict[str, list[str]] = {
    "OP": _OPS,
    "DTYPE": list(SIZE),
    "ROUND": list(get_args(st.RoundMode)),
    "SAT": list(get_args(st.SatMode)),
}


class Span(msgspec.Struct, frozen=True, array_like=True):
    """The vectors of one step."""

    step: int
    count: int
    result: DType


class Program(msgspec.Struct, frozen=True, array_like=True):
    id: str
    steps: int
    spans: list[Span]


class Index(msgspec.Struct, frozen=True):
    programs: list[Program]


def block_hello(declared: Hello) -> Hello:
    """Of what a hello declares, the part that vectors can test."""
    ops = [op for op in declared.ops if op in _OPS]
    if not ops:
        raise UserError("vectors.no-ops", ops=", ".join(_OPS))
    return replace(
        declared,
        name=declared.name or FORMAT,
        ops=ops + (_CTRL_WRITES if declared.fixedCtrl is None else []),
        checks=False,
        aborts=False,
        sweep=False,
        powerOn=False,
        emulated=" ".join(filter(None, [declared.emulated, say("vectors.emulated", "en")])),
    )


def block_scope(scope: Scope) -> Scope:
    """Without what the block does not declare, and without the tests of the register itself."""
    exclude = tuple(dict.fromkeys([*scope.exclude, "ctrl", "state", USES + UNDECLARED]))
    return replace(scope, level="functional", exclude=exclude)


def vectors_export(bundle: Bundle) -> tuple[Manifest, dict[str, bytes], int]:
    """The manifest, the other files, and the number of vectors."""
    hello, requests = bundle.manifest.hello, requests_of(bundle)
    readings = starting_readings(bundle.spec, hello, bundle.manifest.scope)
    session = Session(unconnected(hello), bundle.spec, readings)
    programs, rows = [], []
    for request in requests:
        spans, runs = [], session.predictions(request.steps)
        for index, step in enumerate(request.steps):
            if isinstance(expected := runs[0].outcomes[index].expected, Elements):
                spans.append(Span(index, expected.bits.size, expected.operation.result_type))
                rows.append(dict(_columns(step, index, runs)))
        programs.append(Program(request.id, len(request.steps), spans))
    count = sum(row["expected"].size for row in rows)
    if not count:
        raise UserError("offline.nothing-to-run")
    widths: dict[str, int] = defaultdict(int)
    for name, column in (item for row in rows for item in row.items()):
        widths[name] = max(widths[name], column.itemsize)
    files = {f"{name}.hex": _hex_file(rows, name, width) for name, width in widths.items()}
    files[HEADER] = _header(count, widths).encode()
    ids, details = [request.id for request in requests], msgspec.to_builtins(Index(programs))
    return replace(bundle.manifest, format=FORMAT, requests=ids, details=details), files, count


def _columns(
    step: st.Step, index: int, runs: list[Prediction]
) -> Iterator[tuple[str, NDArray[Any]]]:
    """A column that is the same for every element has one entry."""
    first, *others = (run.outcomes[index].expected for run in runs)
    assert isinstance(first, Elements)
    source = st.types_in(step)[0]
    modes = (getattr(step, name, "UNKNOWN") for name in ("roundMode", "satMode"))
    names = zip(
        ("OP", "DTYPE", "DTYPE", "ROUND", "SAT"),
        (st.op_name(step), source, first.operation.result_type, *modes),
        strict=True,
    )
    code = int.from_bytes(bytes(_CODES[kind].index(name) for kind, name in names), "big")
    yield "ctrl", np.array([runs[0].outcomes[index].register], np.uint64)
    yield "op", np.array([code], np.uint64)
    yield from ((f"src{number}", bits) for number, bits in enumerate(first.operands))
    yield "expected", first.bits
    mask = first.required_bits()
    for other in others:
        assert isinstance(other, Elements)
        mask &= other.required_bits() & ~(other.bits ^ first.bits)
    yield "mask", mask


def _hex_file(rows: list[dict[str, NDArray[Any]]], name: str, width: int) -> bytes:
    columns = [np.broadcast_to(row.get(name, 0), row["expected"].shape) for row in rows]
    words = np.concatenate(columns, dtype=f">u{width}", casting="unsafe")
    if name == "op":
        width = 5
        words = words.view(np.uint8).reshape(-1, 8)[:, -width:]
    return words.tobytes().hex("\n", width).encode() + b"\n"


def _header(count: int, widths: dict[str, int]) -> str:
    lines = ["// Written by `ascert export`. Include it inside a module or a package."]
    lines.append(f"localparam int VECTORS = {count};")
    for name in (name for name in widths if name.startswith("src")):
        lines.append(f"localparam int {name.upper()}_BITS = {8 * widths[name]};")
    lines.append(f"localparam int RESULT_BITS = {8 * widths['expected']};")
    for kind, names in _CODES.items():
        for code, name in enumerate(names):
            label = name.removesuffix("_t").upper()
            lines.append(f"localparam logic [7:0] {kind}_{label} = {code};")
    return "\n".join([*lines, ""])
