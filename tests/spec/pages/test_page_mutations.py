"""Every single change to a page's tables and constraints is caught, and no reformatting is."""

import re

import pytest
from page_fixtures import EVERY_PAGE, check, page, vendor_page

from ascert.spec.language import UserError

VENDOR_PAGES = ["SetCtrlSpr.en.txt", "SetLoopModePara.zh.txt"]
SWAPS = [
    (r"(?<=\d)\)|(?<=</sup>)\)", "]"),
    (r"\[(?=0,)", "("),
    (r"√", "x"),
    (r"(?<=[\t>])x(?=$|<)", "√"),
    (r"：不支持", "：支持"),
    (r"：支持", "：不支持"),
    (r": not supported", ": supported"),
    (r": supported", ": not supported"),
    (r"UB_TO_OUT", "OUT_TO_UB"),
    (r"OUT_TO_UB", "UB_TO_OUT"),
    (r"uint(?=\d)", "int"),
    (r"(?<![a-z])int(?=\d)", "uint"),
    (r"half", "double"),
    (r"ADD|MIN", "MAX"),
    (r"MAX", "MIN"),
    (r"NO_SAT", "SAT"),
    (r"[Nn]on-(?=saturation)|No (?=saturation)|不(?=饱和)", ""),
    (r"不[能得](?=重叠)", "可以"),
    (r"not (?=overlap)", ""),
]
# Captions, worked examples and code samples are neither tables nor constraints.
NOT_A_RULE = re.compile(r"\*\*|表\d+ |图\d|• (样例|再设置|使用以上)|头文件")


def rule_lines(text):
    lines = text.split("\n")
    end = next(
        n for n, line in enumerate(lines) if re.fullmatch(r"(## )?(Examples?|调用示例)", line)
    )
    return lines, [n for n in range(1, end) if not NOT_A_RULE.match(lines[n])]


def mutants(text):
    lines, numbers = rule_lines(text)
    for number in numbers:
        line = lines[number]
        edits = [(m.span(), str(int(m[0]) + 1)) for m in re.finditer(r'(?<![\d"])\d+', line)]
        edits += [
            ((at, at + 1), "10"[int(line[at])])
            for m in re.finditer(r"'b([01]+)", line)
            for at in range(*m.span(1))
        ]
        edits += [(m.span(), new) for old, new in SWAPS for m in re.finditer(old, line)]
        changed = [
            (f"{line[max(a - 12, 0) : b + 6]} -> {new}", line[:a] + new + line[b:])
            for (a, b), new in edits
        ]
        is_row = re.match(
            r"(\| |<tr>(<td[^>]*><p>)?|[•-] |\t)?(A[st][cl]|CTRL|loop|UB_|OUT_|\w+Bit|value)", line
        )
        if is_row:
            changed.append((f"no {line[:30]}", None))
        for label, new in changed:
            yield label, "\n".join(lines[:number] + [new] * (new is not None) + lines[number + 1 :])


def survivors(text):
    found = list(mutants(text))
    assert len(found) > 100
    return [label for label, mutant in found if agrees(mutant)]


def agrees(text):
    try:
        return check(text).agrees
    except UserError:
        return False


def reorder_rows(text):
    lines = text.split("\n")
    rows = [
        n
        for n, line in enumerate(lines)
        if re.match(r"(\| |<tr><td><p>)?(CTRL\[[\d:]+\](?! =)|loop\d\w+[\t <][^=])", line)
    ]
    for here, line in zip(rows, [lines[n] for n in reversed(rows)], strict=True):
        lines[here] = line
    return "\n".join(lines)


def power(spelling):
    return lambda text: re.sub(r"\[0, 2\^(\d+)\)", lambda m: spelling(int(m[1])), text)


REFORMATS = {
    "as is": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "trailing blanks": lambda text: text.replace("\n", " \t\n"),
    "no blank lines": lambda text: re.sub(r"\n+", "\n", text),
    "no-break spaces": lambda text: re.sub(r"(?<=[\w,]) (?=\w)", "\u00a0", text).replace(
        "td\u00a0", "td "
    ),
    "curly quotes": lambda text: text.replace("'b", "’b"),
    "ascii punctuation": lambda text: text.translate(str.maketrans("，：；（）", ",:;()")),
    "line breaks in cells": lambda text: re.sub(r"(?<=\S) (?=•)", "\n", text),
    "paragraphs in cells": lambda text: re.sub(r"(?<=\S) (?=•.*\n.*\t)", "\n\n", text),
    "label in a cell": lambda text: text.replace(" Constraints: ", "\nConstraints:\n"),
    "tabs as spaces": lambda text: text.replace("\t", "    "),
    "coloured lines": lambda text: re.sub(r".+", "\x1b[38;5;231m\\g<0>\x1b(B\x1b[0m", text),
    "coloured words": lambda text: re.sub(r"CTRL|loop\d|void", "\x1b[1m\x1b[K\\g<0>\x1b[m", text),
    "terminal links": lambda text: text.replace("Copy", "\x1b]8;;x.md\x1b\\Copy\x1b]8;;\a"),
    "wrapped prototype": lambda text: re.sub(
        r".*inline.*", lambda line: line[0].replace(" ", "\n"), text
    ),
    "dash before mark": lambda text: text.replace(": not supported", " - Not supported"),
    "rows reordered": reorder_rows,
    "closed": power(lambda n: f"[0, 2^{n}-1]"),
    "decimal": power(lambda n: f"[0,{2**n - 1}]"),
    "grouped": power(lambda n: f"[0, {2**n - 1:,}]"),
    "hex": power(lambda n: f"[0, {2**n - 1:#x}]"),
    "tex": power(lambda n: f"[0, $2^{{{n}}}−1$]"),
    "sup": power(lambda n: f"[0, 2<sup>{n}</sup>)"),
    "raised": power(lambda n: f"[0, 2{str(n).translate(str.maketrans('0124', '⁰¹²⁴'))})"),
    "full width": power(lambda n: f"［０，2^{n}）"),
    "escaped": power(lambda n: rf"\[0, 2^{n}\)"),
    "32B": lambda text: text.replace("32字节", "32B").replace("32-byte", "32 bytes"),
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("call", "lang", "form"),
    [
        ("ctrl", "zh", "text"),
        ("ctrl", "en", "html"),
        ("loop", "en", "text"),
        ("loop", "zh", "markdown"),
    ],
)
def test_every_mutation_of_our_pages_is_caught(call, lang, form):
    assert survivors(page(call, lang, form)) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", VENDOR_PAGES)
def test_every_mutation_of_the_vendors_pages_is_caught(name):
    # The last cell of a row may cite an example by its title, which states nothing.
    page_text = re.sub(r"(?<=\. )For details[^.]*example[^\t\n]*", "", vendor_page(name))
    assert survivors(page_text) == []


@pytest.mark.parametrize("reformat", REFORMATS)
def test_reformatting_our_pages_raises_no_alarm(reformat):
    for which in EVERY_PAGE:
        assert check(REFORMATS[reformat](page(*which))).differences == [], which


@pytest.mark.parametrize("reformat", REFORMATS)
def test_reformatting_the_vendors_pages_raises_no_alarm(reformat):
    for name in VENDOR_PAGES:
        result = check(REFORMATS[reformat](vendor_page(name)))
        assert (result.differences, result.likeness) == ([], ("original", [], 0, 0)), name
