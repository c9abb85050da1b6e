"""How the HTML report looks on a desk, on a phone and on paper, measured in a real browser."""

import pytest
from msgspec.structs import replace
from report_samples import case, eventful, fuzz_report, report_of, shown

from ascert.conformance.results import Blocks, CopyLayout, Failure
from ascert.spec.language import note

A4_TEXT_WIDTH = 680
# Two phones, and the narrowest window of each wider layout.
SIZES = [("screen", width) for width in (360, 390, 761, 961, 1101)] + [("print", A4_TEXT_WIDTH)]
CUT_OFF = """() => [...document.querySelectorAll("html, .scroll, .banner, dd, td, .cause")]
  .filter((part) => part.scrollWidth > part.clientWidth + 1)
  .map((part) => `${part.tagName} ${part.textContent.slice(0, 60)}`)"""
LABELS = """() => [...document.querySelectorAll("svg text")].flatMap((label) => {
  const [box, frame] = [label, label.ownerSVGElement].map((part) => part.getBoundingClientRect());
  const size = parseFloat(getComputedStyle(label).fontSize) * label.getScreenCTM()?.a;
  const beyond = Math.max(frame.x - box.x, box.right - frame.right, box.bottom - frame.bottom);
  return box.width ? [[label.textContent, size, beyond <= 1]] : [];
})"""


@pytest.mark.slow
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_nothing_is_cut_off_and_drawings_can_be_read(visit, lang):
    page = visit(eventful(), fuzz_report(case("fuzz/1", "fail", "ctrl.set")))
    page.click(f".switch [value={lang}]:visible")
    for media, width in SIZES:
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(CUT_OFF) == [], width
        labels, least = page.evaluate(LABELS), 10 if media == "screen" else 7.5
        assert len(labels) > 50
        assert [text for text, size, is_inside in labels if size < least or not is_inside] == []


@pytest.mark.slow
def test_on_a_phone_each_count_has_its_columns_name(visit):
    page = visit(eventful())
    page.set_viewport_size({"width": 390, "height": 800})
    count = page.locator("#en header .counts tr:last-child td", has_text="178")
    assert count.evaluate("cell => getComputedStyle(cell, '::before').content") == '"Not run"'


def wrong_copy(size, stride=32):
    """`size` bytes are wrong, and the source's two blocks are `stride` apart."""
    source, destination = (Blocks("GM", 0, 32, ((1, 0), (1, 0), (2, gap))) for gap in (stride, 32))
    expected, actual = (
        note("judge.text", text=bytes([byte] * min(size, 16)).hex(" ")) for byte in (0x11, 0xDD)
    )
    failure = Failure(
        note("judge.wrong-data"),
        ["copy.blocks"],
        at=note("judge.at-untouched", span=f"GM[0x100000:{0x100000 + size:#x}]"),
        expected=note("judge.from", expected, memory="UB", addr=64),
        actual=actual,
        layout=CopyLayout(source, destination, 0, 32, [(0, size)]),
    )
    return report_of(case("a/1", "fail", failure=failure))


@pytest.mark.slow
@pytest.mark.parametrize(("size", "is_cut"), [(16, False), (17, True)])
def test_expected_and_actual_bytes_line_up_and_say_when_they_are_cut(visit, size, is_cut):
    page = visit(wrong_copy(size))
    for width in (1280, 390):
        page.set_viewport_size({"width": width, "height": 800})
        expected, actual = (
            page.locator("#en .cause .code", has_text=text).bounding_box()
            for text in ("11 11", "dd dd")
        )
        assert (expected["x"], expected["width"]) == (actual["x"], actual["width"])
    card = shown(page, ".cause")[0]
    assert "the bytes of UB[64:...]" in card
    assert card.count("the first 16 of 17") == card.count("…") == (2 if is_cut else 0)


@pytest.mark.parametrize("stride", [0, 32])
def test_a_plus_in_a_drawing_is_explained(visit, stride):
    page = visit(wrong_copy(8, stride))
    labels = page.locator("#en .cause .wide text").all_text_contents()
    assert ("0+" in labels) == ("+" in shown(page, ".cause figcaption")[0]) == (stride == 0)


@pytest.mark.slow
def test_only_a_devices_own_backticks_are_shown(visit):
    page = visit(eventful())
    for lang in ("en", "zh"):
        page.click(f".switch [value={lang}]:visible")
        text = shown(page, "article")[0]
        assert "“data”" in text and "“simple”" in text and "`" not in text
    page = visit(replace(eventful(), device=replace(eventful().device, build="`git describe`")))
    assert "`git describe`" in shown(page, "header")[0]
