"""The rendered header against the steps: a compiler checks each size, offset, type and code."""

import ctypes as c
import re
import subprocess
from typing import get_args

import pytest
from toolchains import RELEASED_HEADER, needs_gcc

from ascert.devices.c import abi
from ascert.devices.c.header import interface_header
from ascert.spec.dtypes import CORE_DTYPES, SIZE, DType, short_name

PREFIXES = {
    "type": "PATH", "mem": "MEM", "mode": "MODE", "from": "FROM",
    "roundMode": "ROUND", "satMode": "SAT",
}  # fmt: skip
C_TYPES = {c.c_bool: "bool", abi.Bytes: "ascert_bytes"} | {
    getattr(c, f"c_{sign}int{bits}"): f"{sign}int{bits}_t"
    for sign in ("", "u")
    for bits in (8, 16, 32, 64)
}


def struct_facts(name, struct):
    yield f"sizeof({name}) == {c.sizeof(struct)}"
    for field, kind in struct._fields_:
        yield f"offsetof({name}, {field}) == {getattr(struct, field).offset}"
        yield f"sizeof({name}::{field}) == {c.sizeof(kind)}"
        if kind in C_TYPES:
            yield f"std::is_same_v<decltype({name}::{field}), {C_TYPES[kind]}>"


def step_facts(op):
    struct, enumerators, _ = abi.step_struct(op)
    step = f"const ascert_{op}_step *, " if struct else ""
    yield f"std::is_same_v<decltype(ascert_{op}), ascert_status({step}ascert_reply *)>"
    if struct:
        yield from struct_facts(f"ascert_{op}_step", struct)
    for field, codes in enumerators.items():
        for name, code in codes.items():
            yield f"ASCERT_{PREFIXES.get(field, 'DTYPE')}_{short_name(name).upper()} == {code}"


@needs_gcc
def test_the_header_matches_the_steps(tmp_path):
    facts = [
        f"ASCERT_ABI_VERSION == {abi.ABI_VERSION}",
        f"ASCERT_DEFAULT_DTYPES == {sum(1 << get_args(DType).index(d) for d in CORE_DTYPES)}",
        *(fact for op in abi.ENTRY_POINTS for fact in step_facts(op)),
        *struct_facts("ascert_bytes", abi.Bytes),
        *struct_facts("ascert_conversion", abi.Conversion),
        *struct_facts("ascert_device", abi.Description),
        *struct_facts("ascert_reply", abi.Reply),
        *(f"ASCERT_{status.name} == {status.value}" for status in abi.Status),
        *(f"ASCERT_KIND_{kind.upper()} == {code}" for code, kind in abi.ERROR_KINDS.items()),
    ]
    source = interface_header() + "#include <cstddef>\n#include <type_traits>\n"
    source += "".join(f"static_assert({fact});\n" for fact in facts)
    source += f"int main() {{ for (int n = 0; n < {len(SIZE)}; n++)"
    source += 'printf("%u ", ascert_dtype_size(n)); }'
    command = ["g++", "-std=c++17", "-xc++", "-", "-o", tmp_path / "facts"]
    subprocess.run(command, input=source, text=True, check=True)
    sizes = subprocess.check_output([tmp_path / "facts"]).split()
    assert list(map(int, sizes)) == [SIZE[dtype] for dtype in get_args(DType)]


def released_facts():
    """Expressions for every constant, type, member and function of the released header."""
    text = re.sub(r"/\*.*?\*/", "", RELEASED_HEADER.read_text(), flags=re.DOTALL)
    yield from sorted(set(re.findall(r"ASCERT_\w+", text)) - {"ASCERT_H", "ASCERT_BIT"})
    yield from (f"ascert_dtype_size({code})" for code in range(16))
    # A function's type spells the first name of each struct, which is the one that C++ links by.
    for function in re.findall(r"(ascert_\w+)\(", text):
        yield f"typeid({function}).name()"
    for body, names in re.findall(r"typedef struct \{(.*?)\}(.*?);", text, flags=re.DOTALL):
        for name in re.findall(r"\w+", names):
            yield from (f"typeid({name}).name()", f"sizeof({name})")
            for member in re.findall(r"(\w+)(?:\[\d+\])?[,;]", body):
                yield from (
                    f"offsetof({name}, {member})",
                    f"typeid(decltype({name}::{member})).name()",
                )


@needs_gcc
def test_every_released_name_constant_and_layout_stands(tmp_path):
    prints = "".join(f'std::cout << "{fact} " << {fact} << "\\n";' for fact in released_facts())
    main = f"#include <cstddef>\n#include <iostream>\n#include <typeinfo>\nint main() {{{prints}}}"
    printed = []
    for header in (RELEASED_HEADER.read_text(), interface_header()):
        command = ["g++", "-std=c++11", "-xc++", "-", "-o", tmp_path / "facts"]
        subprocess.run(command, input=header + main, text=True, check=True)
        printed.append(subprocess.check_output([tmp_path / "facts"], text=True).splitlines())
    assert printed[0] == printed[1]
    assert "offsetof(ascert_DataCopyPad_step, paddingValue) 56" in printed[0]


def test_the_released_type_codes_stand():
    released = "int8 uint8 int16 uint16 int32 uint32 int64 uint64 half bfloat16 float double"
    released += " hifloat8 e4m3fn e5m2 e8m0 bool int4b e2m1 e1m2"
    codes = abi.step_struct("DataCopyPad").enumerators["dtype"]
    assert [(code, short_name(name)) for name, code in codes.items()] == list(
        enumerate(released.split())
    )


def test_the_header_declares_no_other_step():
    declared = re.findall(r"^ascert_status ascert_(\w+)\(", interface_header(), re.MULTILINE)
    assert sorted(declared) == sorted(abi.ENTRY_POINTS)


@needs_gcc
@pytest.mark.parametrize("compiler", [("gcc", "-xc", "-std=c99"), ("g++", "-xc++", "-std=c++11")])
def test_the_header_is_clean_under_strict_flags(compiler, tmp_path):
    (tmp_path / "ascert.h").write_text(interface_header())
    flags = ["-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror", "-"]
    source = f'#include "{tmp_path}/ascert.h"\n'
    done = subprocess.run([*compiler, *flags], input=source, text=True, capture_output=True)
    assert (done.returncode, done.stderr) == (0, "")
