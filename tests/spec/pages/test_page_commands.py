import msgspec
import pytest
import yaml
from page_fixtures import EVERY_PAGE, SPEC, page, read

from ascert.cli.main import run
from ascert.spec.intervals import parse_interval
from ascert.spec.language import catalog
from ascert.spec.pages import editions
from ascert.spec.pages.facts import Kind
from ascert.spec.schema import SpecDocument


@pytest.fixture
def ascert(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def call(*arguments, lang="en"):
        code = run(["spec", *arguments, "--lang", lang])
        return code, "".join(capsys.readouterr())

    return call


@pytest.fixture
def save(tmp_path):
    def write(name, text, **options):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, **{"encoding": "utf-8"} | options)
        return name

    return write


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_compare_names_its_arguments_after_no_language(ascert, lang):
    _, text = ascert("compare", "--help", lang=lang)
    assert "PAGE1 PAGE2" in text
    assert text.count("PAGE2") == 2  # in the usage, and in the description
    assert "`PAGE2`" in ascert("compare", "a.md", lang=lang)[1]


def test_a_page_saved_on_windows_is_read(ascert, save):
    name = save("a.txt", page("loop", "zh", "text"), encoding="utf-8-sig", newline="\r\n")
    code, text = ascert("check-doc", name)
    assert code == 3  # our wording is no edition of the vendor's
    assert "No fact differs" in text
    assert "not a recorded edition, nor near one" in text
    assert "目的数据不得重叠；" in text


@pytest.mark.parametrize(
    ("lang", "says"), [("en", "rule loop.ub-stride.aligned: 32"), ("zh", "页面：64")]
)
def test_a_difference_exits_1(ascert, save, lang, says):
    changed = page("loop", "en", "markdown").replace("multiple of 32", "multiple of 64", 1)
    line = changed[: changed.index("of 64")].count("\n") + 1
    code, text = ascert("check-doc", save("a.md", changed), lang=lang)
    assert code == 1
    assert f"a.md:{line}" in text
    assert says in text


def test_every_page_is_checked_although_one_is_unknown(ascert, save):
    code, text = ascert(
        "check-doc", save("a.md", "# Abs"), "gone.md", save("b.md", page("ctrl", "en", "html"))
    )
    assert code == 2
    assert all(words in text for words in ("page of Abs", "gone.md: no such", "SetCtrlSpr has"))


def test_amended_rules_are_announced(ascert, save):
    save("spec/a.yaml", "format: 1\nrules: [{id: loop.ub-stride.aligned, multiple_of: 64}]")
    code, text = ascert("check-doc", save("a.md", page("loop", "en", "html")), "--spec", "spec")
    assert code == 1
    assert "amended by --spec: loop.ub-stride.aligned" in text


def test_escape_codes_on_a_page_stay_text(ascert, save):
    noisy = page("loop", "en", "text").replace("Each call", "Each \x1b[2J call")
    assert "Each \\x1b[2J call" in ascert("check-doc", save("a.txt", noisy))[1]


@pytest.mark.parametrize("call", ["ctrl", "loop"])
def test_languages_and_forms_compare_equal(ascert, save, call):
    pages = save("en.txt", page(call, "en", "text")), save("zh.md", page(call, "zh", "html"))
    assert ascert("compare", *pages)[0] == 0


def test_a_mistranslation_gives_both_lines(ascert, save):
    wrong = page("ctrl", "zh", "markdown").replace("对int8_t开启", "对uint8_t开启")
    code, text = ascert(
        "compare", save("en.md", page("ctrl", "en", "markdown")), save("zh.md", wrong)
    )
    assert code == 1
    assert "encoding CTRL[8:6]=3'b101\n    en.md:34: int8_t; enabled\n    zh.md:34: uint8_t" in text


def test_folders_pair_pages_whatever_their_names(ascert, save):
    save("en/registers/ctrl.md", page("ctrl", "en", "markdown"))
    save("zh/寄存器/控制.md", page("ctrl", "zh", "markdown"))
    save("zh/README.md", "# 目录")
    assert ascert("compare", "en", "zh")[0] == 0
    save("zh/loop.md", page("loop", "zh", "markdown"))
    code, text = ascert("compare", "en", "zh")
    assert code == 1
    assert "loop.md: no counterpart" in text


@pytest.mark.parametrize(
    ("pair", "says"),
    [
        (("d/a.md", "b.md"), "different APIs"),
        (("c.md", "c.md"), "no fact"),
        (("d", "b.md"), "two folders"),
    ],
)
def test_what_cannot_be_compared_exits_2(ascert, save, pair, says):
    save("d/a.md", page("ctrl", "en", "text"))
    save("b.md", page("loop", "en", "text"))
    save("c.md", "Hello.")
    code, text = ascert("compare", *pair)
    assert code == 2
    assert says in text


def drafted(ascert, name):
    code, text = ascert("extract", name)
    assert code == 0
    rules = msgspec.convert(yaml.safe_load(text), SpecDocument).rules
    assert all(rule.draft and rule.source.line and rule.statement("zh") for rule in rules)
    assert len({rule.id for rule in rules}) == len(rules)
    return {rule.id: rule for rule in rules}


def test_drafts_of_the_loop_page_say_what_our_rules_say(ascert, save):
    rules = drafted(ascert, save("a.md", page("loop", "zh", "html")))
    stride = rules["setloopmodepara.loop1SrcStride.range-2"]
    assert stride.params == {"OUT_TO_UB": ("loop1SrcStride",)}
    assert parse_interval(stride.range) == SPEC.rules["loop.gm-stride.range"].interval
    assert rules["setloopmodepara.type.enum"].members == SPEC.rules["loop.type"].members
    assert rules["setloopmodepara.support"].products == SPEC.rules["loop.support"].products


def test_drafts_of_the_register_page_say_what_our_rules_say(ascert, save):
    rules = drafted(ascert, save("a.md", page("ctrl", "en", "text"))).values()
    fields = [(rule.bits, rule.default, set(rule.codes)) for rule in rules if hasattr(rule, "bits")]
    assert fields == [(rule.bits, rule.default, set(rule.codes)) for rule in SPEC.fields.values()]


def test_an_edited_draft_is_never_overwritten(ascert, save, tmp_path):
    save("pages/a.md", page("loop", "en", "markdown"))
    assert [ascert("extract", "pages", "--out", "drafts")[0] for _ in range(2)] == [0, 0]
    save("drafts/a.md.yaml", "edited")
    assert ascert("extract", "pages", "--out", "drafts")[0] == 2
    assert (tmp_path / "drafts/a.md.yaml").read_text() == "edited"


def test_every_kind_of_fact_has_words():
    assert {f"kind-{kind}" for kind in Kind} <= catalog("pages").keys()


@pytest.fixture
def recorded(monkeypatch):
    """Our pages stand in for the vendor's, by way of the entries that a maintainer would add."""
    entries = [editions.entry(read(page(*which)), "ours") for which in EVERY_PAGE]
    pages = msgspec.convert(yaml.safe_load("\n".join(entries)), list[editions.RecordedPage])
    monkeypatch.setattr(editions, "recorded_pages", lambda: pages)


GAINED = "Mmad heeds it whatever the mode."


def gained(form="markdown"):
    return page("ctrl", "en", form).replace("Overflow of floats.", f"Overflow of floats. {GAINED}")


def test_a_recorded_page_is_named_and_exits_0(ascert, save, recorded):
    code, text = ascert("check-doc", save("a.md", page("ctrl", "en", "markdown")))
    assert (code, text.split("\n")[0]) == (0, "a.md: this is edition ours.")


@pytest.mark.parametrize(
    ("lang", "says"), [("en", "gained: 1. Clauses lost: 0"), ("zh", "多 1 条")]
)
def test_a_page_that_gains_a_statement_exits_3(ascert, save, recorded, lang, says):
    code, text = ascert("check-doc", save("a.md", gained()), lang=lang)
    assert code == 3
    assert f"  a.md:37: {GAINED}\n" in text
    assert says in text


def test_a_page_that_loses_a_remark_is_not_called_that_edition(ascert, save, recorded):
    shorter = page("ctrl", "en", "markdown").replace("Who decides.", "")
    code, text = ascert("check-doc", save("a.md", shorter))
    assert code == 0
    assert "The nearest is ours. Clauses gained: 0. Clauses lost: 1." in text


def test_a_difference_or_an_error_outranks_a_new_clause(ascert, save, recorded):
    new, wrong = save("a.md", gained()), save("b.md", gained().replace("MIN", "MAX"))
    assert ascert("check-doc", wrong, new)[0] == 1
    assert ascert("check-doc", "gone.md", new)[0] == 2


def test_a_limit_that_amended_rules_hold_is_not_new(ascert, save, recorded):
    save("spec/a.yaml", "format: 1\nrules: [{id: loop.size.range, range: '[0, 2^24)'}]")
    wider = page("loop", "en", "text").replace("Range: [0, 2^21)", "Range: [0, 2^24)")
    code, text = ascert("check-doc", save("a.txt", wider), "--spec", "spec")
    assert code == 0
    assert "Clauses gained: 2. Clauses lost: 2." in text


@pytest.mark.parametrize(
    "pair", [("old/a.md", "new/a.md"), ("new/a.md", "old/a.md"), ("old", "new")]
)
def test_compare_lists_the_clauses_of_one_page_alone(ascert, save, pair):
    save("old/a.md", page("ctrl", "en", "markdown"))
    save("new/a.md", gained())
    code, text = ascert("compare", *pair)
    assert code == 3
    assert f"Clauses only in new/a.md; review these (1):\n  new/a.md:37: {GAINED}\n" in text
    assert "only in old" not in text


def test_text_from_a_pdf_exits_2(ascert, save):
    code, text = ascert("check-doc", save("a.txt", page("ctrl", "en", "text").replace("\t", " ")))
    assert code == 2
    assert "lost its layout" in text
    assert "GONE" not in text
