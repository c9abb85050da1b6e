"""Vectors, answered from the files alone by `simple` one run of like elements at a time."""

import json
import re
from itertools import groupby

import numpy as np
import pytest
from offline_kit import ascert

from ascert import model
from ascert.conformance import load_report
from ascert.devices.simple import READINGS, Simple
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE
from ascert.spec.loader import load_spec

pytestmark = pytest.mark.unmeasured

SPEC = load_spec()
FP8 = {"ops": ["Cast"], "casts": [["float", "fp8_e4m3fn_t", ["RINT"]]]}


def export(folder, hello, *options):
    path = folder / "hello.json"
    path.write_text(json.dumps({"product": "ascend950", "checks": False} | hello))
    code, text = ascert("export", folder / "v", "--format", "vectors", "--hello", path, *options)
    assert code == 0, text
    return folder / "v"


def column(folder, name):
    return [int(word, 16) for word in (folder / f"{name}.hex").read_text().split()]


def block_output(folder, device):
    names = {}
    for kind, name, code in re.findall(
        r"\] (\w+?)_(\w+) = (\d+)", (folder / "vectors.svh").read_text()
    ):
        names[kind, int(code)] = name
    spelt = {name.removesuffix("_t").upper(): name for name in (*SIZE, *st.OPS)}
    sources = [column(folder, path.stem) for path in sorted(folder.glob("src*.hex"))]
    rows, results = zip(column(folder, "ctrl"), column(folder, "op"), *sources, strict=True), []
    for (ctrl, code), like in groupby(rows, lambda row: row[:2]):
        op, source, result, rounding, saturation = code.to_bytes(5, "big")
        op, source, result = (
            spelt[names[x]] for x in (("OP", op), ("DTYPE", source), ("DTYPE", result))
        )
        step = {"op": op, "dtype": source}
        if op == "Cast":
            step = {"op": op, "srcType": source, "dstType": result}
            step |= {"roundMode": names["ROUND", rounding], "satMode": names["SAT", saturation]}
        operands = np.array([row[2:] for row in like], np.uint64).astype(f"<u{SIZE[source]}").T
        step |= {k: v.tobytes().hex() for k, v in zip(st.OPS[op].vectors, operands, strict=False)}
        setup = [
            {"op": "SetCtrlSpr", "startBit": bit, "endBit": bit, "value": ctrl >> bit & 1}
            for bit in (48, 50, 53, 59, 60)
        ]
        data = bytes.fromhex(device.run([*setup, step])[-1]["data"])
        results += np.frombuffer(data, f"<u{SIZE[result]}").tolist()
    return results


def masked_mismatches(folder, results):
    rows = zip(results, column(folder, "expected"), column(folder, "mask"), strict=True)
    return [at for at, (got, expected, mask) in enumerate(rows) if (got ^ expected) & mask]


def verify(folder, text):
    (folder.parent / "r.hex").write_bytes(text.encode())
    return ascert("verify", folder, folder.parent / "r.hex", "--out", folder.parent / "out")


def lines(results):
    return "".join(f"{result:02x}\n" for result in results)


@pytest.fixture(scope="module")
def fp8(tmp_path_factory):
    folder = export(tmp_path_factory.mktemp("fp8"), FP8, "--only", "cast/float-to-e4m3fn")
    return folder, block_output(folder, Simple())


@pytest.mark.short_smoke
def test_a_right_block_passes_the_mask_and_the_rules_under_any_readings(tmp_path):
    folder = export(tmp_path, {"ops": ["Cast", "Add", "Sub", "Mul"]}, "--tier", "smoke")
    for choice in (0, -1):
        results = block_output(folder, Simple({k: v[choice] for k, v in READINGS.items()}))
        assert results != column(folder, "expected") and not masked_mismatches(folder, results)
        code, text = verify(folder, lines(results))
        assert code == 0, text
    report = load_report(tmp_path / "out")
    assert report.qualifiers == ["narrowed"] and "CTRL" in report.device.emulated
    manifest = json.loads((folder / "manifest.json").read_text())
    assert all(spans for _, _, spans in manifest["details"]["programs"])
    assert ascert("audit", tmp_path / "out")[0] == 0


def test_a_wrong_block_fails_at_the_vector_that_is_named(fp8):
    folder, right = fp8
    wrong = [0x7E if result == 0x7F else result for result in right]  # NaN becomes the largest
    code, text = verify(folder, lines(wrong))
    named = [int(number) for number in re.findall(r"at vector (\d+)", text)]
    assert code == 1 and named and set(named) <= set(masked_mismatches(folder, wrong))


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("write", "code"),
    [
        (lambda r: "\ufeff// 0x0000\r\n@0\r\n" + lines(r).upper().replace("\n", "\r\n"), 0),
        (lambda r: "/* a\nb */ " + " ".join(f"ff_{x:02x}" for x in r), 0),
        (lambda r: "".join(f"@{at:x} xx{x:02x} // {at}\n" for at, x in enumerate(r)), 0),
        (lambda r: "".join(f"{x:x}\n" for x in r), 0),
        (lambda r: lines(r[:-1]), 3),
        (lambda r: lines(r)[:-2], 3),
        (lambda r: "", 3),
        (lambda r: lines(r[:-1]) + "zX\n", 1),
        (lambda r: lines([*r, 0]), 2),
        (lambda r: "@1\n" + lines(r[1:]), 2),
        (lambda r: lines(r) + "$finish called\n", 2),
    ],
)
def test_output_files_as_testbenches_write_them(fp8, write, code):
    assert verify(fp8[0], write(fp8[1]))[0] == code


def test_a_block_with_a_fixed_mode_is_given_that_mode_alone(tmp_path):
    value = 1 << 60 | 1 << 48
    folder = export(tmp_path, FP8 | {"fixedCtrl": value}, "--only", "cast/float-to-e4m3fn")
    assert set(column(folder, "ctrl")) == {value}
    assert verify(folder, lines(block_output(folder, Simple())))[0] == 0


def test_a_hello_with_nothing_to_compute_is_refused(tmp_path):
    (tmp_path / "h.yaml").write_text("{product: ascend950, checks: false, ops: [write, read]}")
    code, text = ascert(
        "export", tmp_path / "v", "--format=vectors", "--hello", tmp_path / "h.yaml"
    )
    assert code == 2 and "Cast" in text


@pytest.mark.parametrize("saturates", [0, 1])
def test_the_mask_is_exactly_the_bits_that_all_right_results_share(saturates):
    mode = {"op": "SetCtrlSpr", "startBit": 48, "endBit": 48, "value": 1 - saturates}
    for (src, dst), (modes, takes_sat) in SPEC.casts_with(SPEC.extensions).items():
        if SIZE[dst] > 2:
            continue
        tops = [0, 0x3C, 0x7C, 0x7F, 0x80, 0xFF] if "4" not in src[:4] else [0, 8]
        inputs = b"".join(
            bytes([low] * (SIZE[src] - 1) + [top]) for top in tops for low in (0, 255)
        )
        step = {"op": "Cast", "srcType": src, "dstType": dst, "roundMode": modes[0], "src": inputs}
        expected = model.run([mode, step | {"satMode": "SAT" if takes_sat else "UNKNOWN"}])
        elements = expected.outcomes[-1].expected
        every = np.arange(256 ** SIZE[dst], dtype=elements.bits.dtype)
        for at, (bits, mask) in enumerate(
            zip(elements.bits, elements.required_bits(), strict=True)
        ):
            operands = (np.full(every.size, elements.operands[0][at]),)
            right = every[elements.operation.tolerates(operands, np.full_like(every, bits), every)]
            assert mask == ~np.bitwise_or.reduce(right ^ bits), (src, dst, at)
