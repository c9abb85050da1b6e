"""Small C libraries behind the real host and supervisor."""

import subprocess
from contextlib import closing

import msgspec
import numpy as np
import pytest
from toolchains import ascert, needs_gcc

from ascert.conformance import load_report
from ascert.devices.c.header import interface_header
from ascert.devices.targets import target_command
from ascert.devices.transport.link import Crash, StartupFailed
from ascert.devices.transport.process import ProcessLink
from ascert.spec import steps as st
from ascert.spec.paths import INBOUND, OUTBOUND
from ascert.spec.protocol import Hello, Refusal, Reply, Skip, Sweep

pytestmark = [needs_gcc, pytest.mark.unmeasured]

INCLUDES = interface_header() + "#include <assert.h>\n#include <stdlib.h>\n#include <string.h>\n"
POWER_ON = "static int64_t state; void ascert_power_on(void) { state = 7; }\n"
ONE_STEP = "ascert_status ascert_InitSocState(ascert_reply *r) { return ASCERT_OK; }\n"
STEPS = r"""
#define STEP(op) ascert_status ascert_##op(const ascert_##op##_step *s, ascert_reply *r)
STEP(GetCtrlSpr) { if (s->endBit) r->value = state; return ASCERT_OK; }
STEP(SetCtrlSpr) {
    printf("{\"last\": \"words\"}\n");
    switch (s->startBit) {
    case 1: *(volatile int *)0 = 0;
    case 2: abort();
    case 3: for (volatile int forever = 1; forever;) {}
    case 4: exit(0);
    case 5: return 99;
    case 6: return ascert_refuse(r, ASCERT_KIND_BITS, "startBit", "坏\xff");
    case 7: return ASCERT_STOPPED;
    case 8: return ascert_skip(r, "not today");
    case 9: ascert_warn(r, "careful");
    }
    state = s->value;
    return ASCERT_OK;
}
STEP(ResetLoopModePara) { state = s->type; return ASCERT_OK; }
STEP(read) { memset(r->data, 0, s->addr); return ASCERT_OK; }
STEP(Cast) {
    if (s->satMode == ASCERT_SAT_SAT) return ascert_skip(r, "no saturation");
    for (uint64_t i = 0; i < r->size; i++) r->data[i] = s->src.data[2 * i] + state;
    return ASCERT_OK;
}
STEP(Sub) {
    for (uint64_t i = 0; i < r->size; i++) r->data[i] = s->src0.data[i] - s->src1.data[i];
    return ASCERT_OK;
}
STEP(Mmad) { memset(r->data, s->a.size + s->b.size, r->size); return ASCERT_OK; }
"""
GET = st.GetCtrlSpr(0, 63)


def hello(fields=".abi = ASCERT_ABI_VERSION"):
    return f"""const ascert_device *ascert_hello(void) {{
        static const ascert_conversion casts[] = {{{{ASCERT_DTYPE_FLOAT, ASCERT_DTYPE_HALF,
            ASCERT_BIT(ASCERT_ROUND_RINT) | ASCERT_BIT(ASCERT_ROUND_ODD)}}}};
        static const ascert_device device = {{{fields}}};
        return &device;
    }}\n"""


def listing(extensions):
    return f"const char *ascert_extensions(void) {{ return {extensions}; }}\n"


def connect(source, folder, timeout=20):
    library = folder / "device.so"
    command = ["gcc", "-shared", "-fPIC", "-fvisibility=hidden", "-xc", "-"]
    subprocess.run([*command, "-o", library], input=(INCLUDES + source).encode(), check=True)
    return closing(ProcessLink(target_command(f"lib:{library}"), timeout))


@pytest.fixture(scope="module")
def link(tmp_path_factory):
    with connect(hello() + POWER_ON + STEPS, tmp_path_factory.mktemp("lib")) as link:
        yield link


def replies(link, *steps):
    return link.exchange("case", steps).steps


def test_ops_are_the_functions_that_it_exports_and_the_rest_defaults(link):
    ops = ["read", "SetCtrlSpr", "GetCtrlSpr", "ResetLoopModePara", "Cast", "Sub", "Mmad"]
    assert link.hello == Hello(1, "ascend950", ops, checks=False, sweep=True)


@pytest.mark.parametrize("converts", [False, True])
def test_a_converting_copy_goes_only_to_a_function_of_its_own(tmp_path, converts):
    source = hello() + listing('"cube"') + POWER_ON + STEPS
    source += "STEP(CopyOut) { state = -1; return ASCERT_OK; }\n"
    if converts:
        source += """STEP(ConvertingCopyOut) {
            state = s->dst + s->data.size + (s->dstType == ASCERT_DTYPE_BFLOAT16);
            return ASCERT_OK;
        }"""
    plain = st.CopyOut("L0C", "float", 1000, "00" * 64)
    with connect(source, tmp_path) as link:
        assert link.hello.ops.count("CopyOut") == 1 and link.hello.unknown_names() == []
        assert replies(link, plain, GET)[1].value == -1
        answer = link.exchange("case", [msgspec.structs.replace(plain, dstType="bfloat16_t"), GET])
    if converts:
        assert answer.steps[1].value == 1065
    else:
        assert answer == Skip("case", "ascert_ConvertingCopyOut")


def test_it_can_declare_every_hello_field(tmp_path):
    fields = """ASCERT_ABI_VERSION, "模型", "2", "atlas-a2", true, true, true, 1ull << 40,
        ASCERT_BIT(ASCERT_DTYPE_INT8) | ASCERT_BIT(ASCERT_DTYPE_E8M0),
        ASCERT_BIT(ASCERT_PATH_OUT_TO_UB), ASCERT_BIT(ASCERT_MODE_COMPACT), casts, 1, "UB", "r5"
    """
    with connect(hello(fields) + listing('"vector"') + POWER_ON + ONE_STEP, tmp_path) as link:
        assert msgspec.structs.asdict(link.hello) == {
            "protocol": 1, "name": "模型", "version": "2", "product": "atlas-a2",
            "ops": ["InitSocState"], "checks": True, "aborts": True, "powerOn": False,
            "gmBytes": 2**40, "dtypes": ["int8_t", "fp8_e8m0_t"], "paths": ["OUT_TO_UB"],
            "modes": ["Compact"], "casts": [("float", "half", ["RINT", "ODD"])],
            "emulated": "UB", "build": "r5", "sweep": True, "extensions": ["vector"],
            "fixedCtrl": None,
        }  # fmt: skip


@pytest.mark.parametrize(
    ("text", "names"), [("NULL", []), ('""', []), ('" vector, l1 cube"', ["vector", "l1", "cube"])]
)
def test_it_lists_its_extensions_in_one_text(text, names, tmp_path):
    with connect(hello() + listing(text) + POWER_ON + ONE_STEP, tmp_path) as link:
        assert link.hello.extensions == names


@pytest.mark.mostly_slow
@pytest.mark.parametrize("op", st.ops_in("elementwise"), ids=lambda op: op.name)
def test_each_operand_of_an_elementwise_op_arrives_in_programs_and_sweeps(op, tmp_path):
    """The library adds up the operands, the last of them twice."""
    terms = [f"s->{name}.data[i]" if name in op.vectors else f"s->{name}" for name in op.operands]
    source = f"""ascert_status ascert_{op.name}(const ascert_{op.name}_step *s, ascert_reply *r) {{
        for (uint64_t i = 0; i < r->size; i++) r->data[i] = {" + ".join(terms)} + {terms[-1]};
        return ASCERT_OK;
    }}"""

    def step(vector):
        return op.step("uint8_t", *(vector if name in op.vectors else 5 for name in op.operands))

    def total(*vectors):
        operands = [*vectors, *(5 for name in op.operands if name not in op.vectors)]
        return (sum(operands) + operands[-1]).astype("u1").tobytes()

    with connect(hello() + POWER_ON + source, tmp_path) as link:
        (reply,) = replies(link, step("010203"))
        assert reply.data == total(*(np.arange(1, 4) for _ in op.vectors)).hex()
        if len(op.vectors) < 3:
            codes = np.arange(256 ** len(op.vectors))
            swept = np.unravel_index(codes, [256] * len(op.vectors))
            sweep = Sweep("sweep", [step("")], 0, len(codes))
            assert link.sweep(sweep, len(codes), lambda: None) == total(*swept)


@pytest.mark.slow
@pytest.mark.parametrize(("mask", "rule"), [(0x0F, None), (0xFF, "cast.four-bit.nibble")])
def test_4_bit_elements_cross_a_byte_each_and_a_sign_extended_one_fails(mask, rule, tmp_path):
    source = f"""ascert_status ascert_Cast(const ascert_Cast_step *s, ascert_reply *r) {{
        for (uint64_t i = 0; i < r->size / ascert_dtype_size(s->dstType); i++) {{
            if (s->srcType == ASCERT_DTYPE_INT4B) {{
                ((int16_t *)r->data)[i] = (s->src.data[i] ^ 8) - 8;
            }} else {{
                int value = ((const int16_t *)s->src.data)[i];
                r->data[i] = (value < -8 ? -8 : value > 7 ? 7 : value) & {mask};
            }}
        }}
        return ASCERT_OK;
    }}"""
    with connect(hello() + listing('"four-bit"') + POWER_ON + source, tmp_path):
        only = [f"--only=cast/{x}/plain/power-on" for x in ("int4b-to-int16", "int16-to-int4b")]
        target = f"lib:{tmp_path / 'device.so'}"
        done = ascert("sweep", "--target", target, *only, "--out", "out", cwd=tmp_path)
    assert done.returncode == (1 if rule else 0), done.stderr
    report = load_report(tmp_path / "out" / "report.json")
    assert [cause.rule for cause in report.causes] == ([rule] if rule else [])


def test_values_cross_whole_and_each_program_starts_from_power_on(link):
    assert replies(link, st.SetCtrlSpr(0, 0, -(2**63)), GET) == [Reply(), Reply(value=-(2**63))]
    assert replies(link, GET) == [Reply(value=7)]
    for path, code in (("UB_TO_OUT", 0), ("OUT_TO_UB", 1), (255, 255)):
        assert replies(link, st.ResetLoopModePara(path), GET)[1].value == code


ECHO = r"""
#include <inttypes.h>
ascert_status ascert_DataCopyPad(const ascert_DataCopyPad_step *s, ascert_reply *r) {
    sprintf(r->warning, "%d %u %d %" PRId64 " %" PRId64, s->dtype, ascert_dtype_size(s->dtype),
            s->blockCount, s->srcStride, s->dstStride);
    fclose(fopen("called", "w"));
    return ASCERT_OK;
}
ascert_status ascert_SetLoopModePara(const ascert_SetLoopModePara_step *s, ascert_reply *r) {
    sprintf(r->warning, "%d %" PRIu32, s->type, s->loop2Size);
    return ASCERT_OK;
}
"""


def test_calls_of_the_wider_readings_cross_whole(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    steps = [
        st.SetLoopModePara(2, 1, 2**22 - 1),
        st.DataCopyPad(OUTBOUND, "bool", 0, 0, 65535, 508, 0, -508),
        st.DataCopyPad(INBOUND, "half", 0, 0, 4096, 2, -2, 0),
    ]
    with connect(hello() + POWER_ON + ECHO, tmp_path) as link:
        seen = [reply.warning for reply in replies(link, *steps)]
    assert seen == ["2 4194303", "16 1 65535 0 -508", "8 2 4096 -2 0"]


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("dtypes", "sent"),
    [("0", False), ("0xFFFF", False), ("ASCERT_BIT(ASCERT_DTYPE_BOOL)", True)],
)
def test_bool_reaches_only_a_library_that_names_it(dtypes, sent, tmp_path):
    with connect(hello(f".abi = 1, .dtypes = {dtypes}") + POWER_ON + ECHO, tmp_path):
        copy = st.DataCopyPad(OUTBOUND, "bool", 0, 0, 1, 32)
    (tmp_path / "copy.json").write_bytes(msgspec.json.encode({"steps": [copy]}))
    done = ascert("replay", "copy.json", "--target", "lib:device.so", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "called").exists()) == (0 if sent else 3, sent)


def test_outputs_have_the_size_of_their_step(link):
    assert [
        reply.data
        for reply in replies(
            link,
            st.Cast(srcType="int16_t", dstType="uint8_t", src="01000200"),
            st.Sub("uint8_t", "0905", "0102"),
            st.Sub("uint8_t", "", ""),
            st.Mmad("int8_t", "int8_t", 2, 1, 1, "0102", "03"),
        )
    ] == ["0809", "0803", "", "03" * 8]


def test_it_can_refuse_stop_skip_and_warn(link):
    refusal = Reply(error=Refusal("bits", "startBit", "坏\ufffd"))
    assert replies(link, st.SetCtrlSpr(6, 0, 0), GET) == [refusal, Reply(value=7)]
    assert replies(link, st.SetCtrlSpr(7, 0, 0), GET) == [Reply(error=Refusal())]
    assert link.exchange("case", [GET, st.SetCtrlSpr(8, 0, 0)]) == Skip("case", "not today")
    assert replies(link, st.SetCtrlSpr(9, 0, 1), GET) == [Reply(warning="careful"), Reply(value=1)]


def test_an_unwritten_output_is_neither_an_earlier_one_nor_zero(link):
    written, unwritten, half = replies(link, *(st.Read("GM", n, 64) for n in (64, 0, 32)))
    assert written.data == "00" * 64
    assert 0 not in bytes.fromhex(unwritten.data + half.data[64:])
    assert len(set(bytes.fromhex(unwritten.data))) == 64
    assert replies(link, GET, st.GetCtrlSpr(0, 0)) == [Reply(value=7), Reply()]


@pytest.mark.parametrize(
    ("step", "problem", "log"),
    [
        (st.SetCtrlSpr(1, 0, 0), "SIGSEGV", '"words"}\n'),
        (st.SetCtrlSpr(2, 0, 0), "SIGABRT", '"words"}\n'),
        (st.SetCtrlSpr(4, 0, 0), "code 0", '"words"}\n'),
        (st.SetCtrlSpr(5, 0, 0), "code 1", "returned 99"),
        (st.Read("GM", 9, 8), "code 1", "wrote past the 8 bytes"),
    ],
)
def test_a_fault_costs_one_case(link, step, problem, log):
    crash = link.exchange("case", [step])
    assert isinstance(crash, Crash)
    assert crash.how == "exit"
    assert problem in crash.problem.in_("en")
    assert log in crash.log
    assert replies(link, GET) == [Reply(value=7)]


@pytest.mark.slow
def test_a_hang_costs_one_case(tmp_path):
    with connect(hello() + POWER_ON + STEPS, tmp_path, timeout=2) as link:
        assert link.exchange("case", [st.SetCtrlSpr(3, 0, 0)]).how == "timeout"
        assert replies(link, GET) == [Reply(value=7)]


def test_sweeps_pass_arrays(link):
    def sweep(*steps):
        return link.sweep(Sweep("sweep", list(steps), 0, 1 << 16), 1 << 16, lambda: None)

    codes = np.arange(1 << 16)
    cast = st.Cast(srcType="int16_t", dstType="uint8_t", src="")
    assert sweep(st.SetCtrlSpr(0, 0, 3), cast) == (codes + 3).astype("u1").tobytes()
    assert sweep(st.Sub("uint8_t", "", "")) == ((codes >> 8) - codes).astype("u1").tobytes()
    assert sweep(msgspec.structs.replace(cast, satMode="SAT")) == Skip("sweep", "no saturation")
    assert isinstance(sweep(st.SetCtrlSpr(6, 0, 0), cast), Crash)


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        (POWER_ON + ONE_STEP, "does not export `ascert_hello`"),
        (hello() + ONE_STEP, "does not export `ascert_power_on`"),
        (hello() + POWER_ON, "exports no step function"),
        (hello(".abi = 2"), "ABI version 2"),
        ("const ascert_device *ascert_hello(void) { return 0; }", "returned NULL"),
        (hello(".abi = 1, .paths = 8") + POWER_ON + ONE_STEP, "`paths`"),
        ("void absent(void); void ascert_power_on(void) { absent(); }", "symbol: absent"),
    ],
    ids=range(7),
)
def test_a_library_that_is_no_device_is_told_why(source, problem, tmp_path):
    with pytest.raises(StartupFailed, match=problem):
        connect(source, tmp_path)


def test_a_file_that_is_no_library_is_told_so(tmp_path):
    with pytest.raises(StartupFailed, match="cannot be loaded as a shared library"):
        ProcessLink(target_command(f"lib:{__file__}"))


def test_the_path_into_l1_and_its_memory_arrive_as_their_enumerators(tmp_path):
    steps = """
    ascert_status ascert_DataCopy(const ascert_DataCopy_step *s, ascert_reply *r) {
        state = s->type == ASCERT_PATH_OUT_TO_L1 ? s->type : 0;
        return ASCERT_OK;
    }
    ascert_status ascert_read(const ascert_read_step *s, ascert_reply *r) {
        memset(r->data, s->mem == ASCERT_MEM_L1 ? state : 0, r->size);
        return ASCERT_OK;
    }"""
    fields = ".abi = ASCERT_ABI_VERSION, .paths = ASCERT_BIT(ASCERT_PATH_OUT_TO_L1)"
    with connect(hello(fields) + listing('"l1"') + POWER_ON + steps, tmp_path) as link:
        assert (link.hello.paths, link.hello.extensions) == (["OUT_TO_L1"], ["l1"])
        copy = st.DataCopy("OUT_TO_L1", "half", 0, 0, 1, 1)
        assert replies(link, copy, st.Read("L1", 0, 2))[1].data == "0202"
