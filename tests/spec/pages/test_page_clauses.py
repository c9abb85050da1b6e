"""A statement is noticed wherever it is added, and a page is the same however it is saved."""

import re
import textwrap

import pytest
from markdown_it import MarkdownIt
from page_fixtures import EVERY_PAGE, page, read

from ascert.spec.language import UserError
from ascert.spec.pages.clauses import new_clauses
from ascert.spec.pages.differences import differences
from ascert.spec.pages.editions import recorded_pages
from ascert.spec.pages.expected import outlines

PAGES = [(call, lang) for call, lang, form in EVERY_PAGE if form == "text"]
SITE = """<!DOCTYPE html>
<!-- saved from a site -->
<html><head><title>Docs</title><style>p {{ margin: 0 }}</style></head><body>
<header><h1>Docs</h1></header><div><ul><li>Parameters</li><li>Abs</li></ul></div>
<div>{}</div><p>All rights reserved.</p><script>x = "<h2>Constraints</h2>"</script></body></html>
"""


def digests(text):
    return sorted(clause.digest for clause in read(text).clauses)


def new(old, text):
    return [item.text for item in new_clauses(read(text).clauses, digests(old))]


def in_browser(markdown):
    return SITE.format(MarkdownIt().enable("table").render(markdown))


def as_on_the_site(markdown):
    """Captions inside their tables, line numbers beside code, and one level of headings."""
    text = in_browser(markdown).replace("h2>", "h4>")
    text = re.sub(r"<p>(<strong>.*)</p>\n<table>", r"<table><caption>\1</caption>", text)
    numbered = r'<table><tr><td class="linenos"><pre>1</pre></td><td>\g<0></td></tr></table>'
    return re.sub(r"(?s)<pre>.*?</pre>", numbered, text)


def wrapped(text):
    def fill(match):
        return textwrap.fill(match[0], 30, subsequent_indent="  ", break_long_words=False)

    return re.sub(r"(?m)^- .*", fill, text).replace("目的数据不得", "目的数据不\n  得")


SAVED = {
    "browser": in_browser,
    "site": as_on_the_site,
    "minified": lambda text: in_browser(text).replace(">\n<", "><"),
    "wrapped": wrapped,
    "wrapped in a browser": lambda text: in_browser(wrapped(text)),
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "ascii punctuation": lambda text: text.translate(str.maketrans("，：；（）", ",:;()")),
    "full-width punctuation": lambda text: text.replace(", ", "，").replace(": ", "："),
}


@pytest.mark.parametrize(("call", "lang"), PAGES)
@pytest.mark.parametrize("form", SAVED)
def test_a_page_is_the_same_however_it_is_saved(call, lang, form):
    markdown, text = page(call, lang, "markdown"), page(call, lang, "text")
    saved = SAVED[form](markdown)
    assert digests(saved) == digests(text) == digests(page(call, lang, "html"))
    assert differences(read(saved).facts, read(markdown).facts) == []


def test_a_clause_of_a_saved_page_has_its_line():
    text = in_browser(page("loop", "en", "markdown"))
    (line,) = (c.where.line for c in read(text).clauses if c.where.text.startswith("Each call"))
    assert "Each call" in text.split("\n")[line - 1]


@pytest.mark.parametrize(
    ("call", "lang", "form"), [("ctrl", "en", "markdown"), ("loop", "zh", "html")]
)
def test_a_statement_is_noticed_in_every_line_and_cell(call, lang, form):
    text = page(call, lang, form)
    said, known = {"en": " Mmad is exempt.", "zh": "Mmad不受影响。"}[lang], digests(text)
    end = re.search("## (Example|调用示例)", text).start()
    places = [m.start() for m in re.finditer(r"(?<![-`]) \||</p>|(?<![-|`p])\n", text[:end])]
    assert len(places) > 80
    for at in places:
        found = new_clauses(read(text[:at] + said + text[at:]).clauses, known)
        assert any("Mmad" in item.text for item in found), text[at - 30 : at]


@pytest.mark.parametrize(
    ("old", "changed"),
    [
        ("## Constraints", "### Mmad is exempt\n\n## Constraints"),
        ("## Constraints", "```\n// Mmad is exempt\n```\n## Constraints"),
        ("```cpp", "```cpp but for Mmad"),
        ("```\n", "``` but for Mmad\n"),
        ("UB_TO_OUT = 0,", "UB_TO_OUT = 0, // Mmad is exempt"),
        ("A3 products:", "A3 products (but for Mmad):"),
        ("Range: [0, 2^21).", "Range: [0, 2^21) but for Mmad."),
        ("Range: [0, 2^21).", "Range: [0, 2^21). For Mmad, the range is [0, 2^21)."),
        ("64-byte aligned.", "64-byte aligned.\n\n## Notes\n\nMmad is exempt."),
    ],
)
def test_a_statement_cannot_hide_beside_what_is_read(old, changed):
    text = page("loop", "en", "markdown")
    assert any("Mmad" in clause for clause in new(text, text.replace(old, changed, 1)))


def test_a_known_sentence_is_new_in_another_row_or_said_again():
    text = page("ctrl", "en", "markdown")
    moved = text.replace("Who decides.", "").replace("Highest bit.", "Highest bit. Who decides.")
    assert new(text, moved) == ["Who decides."]
    assert new(text, text.replace("Who decides.", "Who decides. " * 2)) == ["Who decides."]


@pytest.mark.parametrize(
    ("old", "changed"),
    [
        ("- Each", "- loop1Size must be less than 2^21.\n- Each"),
        ("[0, 2^21)", "[0, 2097151]"),
        ("- Atlas training", "- Kirin X90: supported\n- Atlas training"),
        ("Pad to", "Mmad is exempt. Pad to"),
    ],
)
def test_facts_and_examples_are_not_new_clauses(old, changed):
    text = page("loop", "en", "markdown")
    assert new(text, text.replace(old, changed)) == []


@pytest.mark.parametrize(("call", "lang"), PAGES)
@pytest.mark.parametrize("between_cells", [" ", "", "\n", "\n\n", "    \n" + " " * 20, "  x  y  "])
def test_tables_that_lost_their_layout_are_refused(call, lang, between_cells):
    with pytest.raises(UserError) as raised:
        text = page(call, lang, "text")
        read(re.sub(r"\t(?=[^\t\n]{12})", between_cells, text).replace("\t", between_cells[:2]))
    assert raised.value.note.key == "pages.layout-lost"


@pytest.mark.parametrize(("call", "lang"), PAGES)
@pytest.mark.parametrize("width", [4, 8])
def test_tabs_expanded_to_tab_stops_are_refused(call, lang, width):
    with pytest.raises(UserError) as raised:
        read(page(call, lang, "text").expandtabs(width))
    assert raised.value.note.key == "pages.layout-lost"


def test_editions_hold_digests_of_every_call_and_no_text():
    assert {record.call for record in recorded_pages()} == outlines().keys()
    assert all(re.fullmatch(r"([0-9a-f]{12} ?)+", record.digests) for record in recorded_pages())
