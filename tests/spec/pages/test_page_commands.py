import msgspec
import pytest
import yaml
from page_fixtures import SPEC, page

from ascert.cli.main import run
from ascert.spec.intervals import parse_interval
from ascert.spec.language import catalog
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


def test_a_page_saved_on_windows_agrees(ascert, save):
    name = save("a.txt", page("loop", "zh", "text"), encoding="utf-8-sig", newline="\r\n")
    code, text = ascert("check-doc", name)
    assert code == 0
    assert "SetLoopModePara agrees" in text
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
    assert all(words in text for words in ("page of Abs", "gone.md: no such", "SetCtrlSpr agrees"))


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
