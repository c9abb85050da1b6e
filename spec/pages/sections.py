"""A page as sections of passages, tables and code, from saved text, Markdown or HTML.

The first two go through one line scanner: saved text often keeps some Markdown, and the vendor's
Markdown puts comments and HTML where a CommonMark parser would break a list or table apart.
"""

import re
from dataclasses import dataclass, field
from enum import Enum
from math import gcd

from ascert.spec.language import UserError
from ascert.spec.pages import html_pages, tables
from ascert.spec.pages.markup import Passage, Scope, normalise, plain, unwrap
from ascert.spec.pages.products import split_mark, support_mark
from ascert.spec.pages.tables import Table


class Topic(Enum):
    """What a section is about; the value matches its heading."""

    SUPPORT = (
        r"(?:产品|型号|AI处理器)支持情况|(?:支持|适用)的?(?:型号|产品)|applicability|availability"
        r"|(?:applicable|supported) (?:products|models|devices|hardware)"
        r"|product (?:support(?: status)?|availability|compatibility)"
    )
    PROTOTYPE = r"函数原型|原型定义|(?:function )?(?:prototypes?|signature)|syntax"
    PARAMETERS = r"(?:模板)?参数(?:说明)?|(?:template )?parameters?(?: descriptions?)?"
    CONSTRAINTS = (
        r"(?:特性|使用)?(?:约束|限制)(?:说明|条件)?|注意事项"
        r"|(?:constraint|restriction|precaution|limitation)s?(?: description)?"
    )
    EXAMPLES = r"(?:调用|使用)?[示样]例|(?:call(?:ing)? |usage )?(?:example|sample)s?"
    RETURNS = r"返回值(?:说明)?|returns?(?: values?)?(?: description)?"
    OTHER = r"功能(?:说明|描述)|数据类型|function(?: usage| description)?|description|data types?"


@dataclass
class Code:
    lines: list[Passage] = field(default_factory=list)


@dataclass
class Section:
    topic: Topic
    subheading: int = 0  # which subheading of its topic this is, from 1; overloads each get one
    blocks: list[Passage | Table | Code] = field(default_factory=list)
    heading: Passage | None = None  # if it says more than the topic


HEADER_NAME = re.compile(
    r".{0,12}(?:参数|成员|字段|变量|枚举值?|属性)(?:名|名称)?|名称"
    r"|(?:\w+ )?(?:parameter|param|member|field|argument|enumerator|name)s?(?: name)?",
    re.I,
)
"""The header of a column of parameter names."""
CAPTION = re.compile(r"(?:表|图|Table|Figure) ?(\d{1,4})(?!\d)", re.I)
_TOPIC = re.compile("|".join(f"(?P<{topic.name}>{topic.value})" for topic in Topic), re.I)
_HEADING = re.compile(r"(#{1,6})\s+(.*)")
_FENCE = re.compile(r"(?:[-*>]\s++|\d+\.\s++)?(?:```|~~~)[^`]*$")
_OPENING_FENCE = re.compile(r"^[^`~]*+[`~]++ ?[\w+#-]*+", re.ASCII)
_PIPE_RULER = re.compile(r"\s*+:?-+:?\s*+\|[\s|:-]*$")
LIST_MARK = re.compile(r"^(?:>\s*+)*+(?:(?:[-*+]|\d{1,2}[.)])\s++|•\s*+)?")
_TABLE_TAG = re.compile(r"<(/?)table[\s>]", re.I)
_TAB_AFTER_BULLET = re.compile(r"\s*+(?:[-*+•]|\d{1,2}\.)\t")
_STRUCTURE = re.compile(r"\t|^#|-\s?\||<table", re.M)
_LINES_IN_A_CELL = 30
_SHORTEST_WRAPPED = 24
_ENDED = re.compile(r"(?:[。.;:；：|]|-->|<br/?>)$")
_OWN_LINE = re.compile(
    r"[#>]|<(?!/?(?:a|b|span|su[bp]|term)\b)|.*[\t|]|(?:\*\*)?(?:表|图|Table|Figure) ?\d++\*{0,2}\s"
)
_TABLE_CAPTION = re.compile(r"(?:表|Table) ?\d")
_UNDER_A_COLUMN = re.compile(r" {9}")
_GAP = re.compile(r"  +")
_TERMINAL_STYLE = re.compile(r"\x1b(?:\[[\d;:]*+[mK]|\(B|\][^\a\x1b\n]*+(?:\a|\x1b\\))")


def sections(text: str) -> list[Section]:
    text = _TERMINAL_STYLE.sub("", text)
    if html_pages.DOCUMENT.match(text):
        return _Scanner("").scan_html(text)
    # Saved text whose tabs an editor turned into spaces has no other structure.
    is_spaced = not _STRUCTURE.search(text)
    parts = _Scanner(_GAP.sub("\t", text) if is_spaced else text).scan()
    if line := _line_of_lost_table(parts, re.split(r"\r\n|\r|\n", text) if is_spaced else []):
        raise UserError("pages.layout-lost", line=line)
    return parts


def _line_of_lost_table(parts: list[Section], spaced: list[str]) -> int:
    """The line of the first table that has lost its columns, or 0 if none has.

    Text from a PDF runs a row's cells together, or wraps them side by side. If the gaps have
    unrelated widths, as at tab stops, one may be a single space, and would be missed.
    """
    blocks = [block for part in parts if part.topic is not Topic.EXAMPLES for block in part.blocks]
    found = [block for block in blocks if isinstance(block, Table) and len(block.rows) > 1]
    captions = [b for b in blocks if isinstance(b, Passage) and _TABLE_CAPTION.match(b.text)]
    if captions and not found:
        return captions[0].line
    for table in found if spaced else ():
        gaps: set[int] = set()
        for row in filter(any, table.rows):
            lines = [passage.line for cell in row for passage in cell]
            is_wrapped = any(_UNDER_A_COLUMN.match(spaced[line - 1]) for line in lines)
            gaps.update(len(gap) for n in lines for gap in _GAP.findall(spaced[n - 1].rstrip()))
            if is_wrapped or gcd(*gaps) == 1 or len(row) != len(table.rows[0]):
                return min(lines)
    return 0


def _topic_of(heading: str) -> Topic | None:
    known = _TOPIC.fullmatch(heading.lstrip("0123456789. ").rstrip(":"))
    return Topic[known.lastgroup or ""] if known else None


class _Scanner:
    def __init__(self, text: str) -> None:
        self.lines = re.split(r"\r\n|\r|\n", text)
        self.number = 0  # of the line last taken
        self.scope = Scope()
        self.sections = [Section(Topic.OTHER)]
        self.topic_level = 0
        self.table: Table | None = None
        self.tabbed = False
        self.after_blank = False
        self.has_blanks = False  # without them, a table ends where its last row does

    def scan(self) -> list[Section]:
        while self.number < len(self.lines):
            source = self._take()
            if source.strip():
                self._read(source)
            self.after_blank = not source.strip()
            self.has_blanks |= self.after_blank
        self._close_table()
        return self.sections

    def scan_html(self, source: str) -> list[Section]:
        for block in html_pages.blocks(source, self.scope, _topic_of):
            if isinstance(block, html_pages.Heading):
                self.number = block.line
                self._heading(block.text, block.level)
            elif isinstance(block, Passage):
                self.number = block.line
                self._passage(block)
            else:
                self._add(Code(block) if isinstance(block, list) else block)
        return self.sections

    def _take(self) -> str:
        self.number += 1
        return self.lines[self.number - 1]

    def _read(self, source: str) -> None:
        line = source.strip()
        if _FENCE.match(line):
            self._add(self._fenced_code(line))
        elif heading := _HEADING.match(line):
            self._heading(plain(heading[2].rstrip("# ")), len(heading[1]))
        elif _TABLE_TAG.search(line):
            self._add(self._html_table(line))
        elif line.startswith("<!--") and "-->" not in line:
            while self.number < len(self.lines) and "-->" not in self._take():
                pass
        elif self._is_pipe_row(line):
            tables.add_pipe_row(self._open_table(False), line.lstrip("> "), self.number, self.scope)
        elif self._is_tab_row(source):
            tables.add_tab_row(self._open_table(True), source, self.number, self.scope)
        else:
            self._text(line)

    def _is_pipe_row(self, line: str) -> bool:
        if "|" not in line:
            return False
        if self.table and not self.tabbed and not self.after_blank:
            return True
        following = self.lines[self.number] if self.number < len(self.lines) else ""
        if _PIPE_RULER.match(following.lstrip("> |\t")):
            self._close_table()
            return True
        return line.startswith("|")

    def _is_tab_row(self, source: str) -> bool:
        if self.sections[-1].topic in (Topic.PROTOTYPE, Topic.EXAMPLES):
            return False
        if "\t" not in source.strip() or _TAB_AFTER_BULLET.match(source):
            return False
        # A blank line ends the table only if a new header follows.
        if self.after_blank and HEADER_NAME.fullmatch(normalise(source.partition("\t")[0])):
            self._close_table()
        return True

    def _text(self, line: str) -> None:
        first, lines = self.number, [line]
        while self._is_wrapped(lines[-1]):
            lines.append(self._take().strip())
        for passage in self.scope.passages(unwrap("\n".join(lines)), first):
            self._passage(passage)

    def _is_wrapped(self, line: str) -> bool:
        """Whether a sentence goes on in the next line."""
        source = self.lines[self.number] if self.number < len(self.lines) else ""
        following, topic = source.strip(), self.sections[-1].topic
        if not following or _OWN_LINE.match(following):
            return False
        if _FENCE.match(following) or LIST_MARK.sub("", following) != following:
            return False
        if topic is Topic.SUPPORT:  # a product's line ends with its mark
            return source.startswith(" ") and support_mark(split_mark(plain(line))[1]) is None
        if topic is Topic.PROTOTYPE or _ENDED.search(line) or (self.table and not self.after_blank):
            return False
        # Saved text does not mark headings or labels, so they are recognised by being short.
        is_heading = _topic_of(line) or (_topic_of(following) and not following.islower())
        return bool(self.topic_level) or (len(line) >= _SHORTEST_WRAPPED and not is_heading)

    def _passage(self, passage: Passage) -> None:
        text = passage.text
        # `Constraints:` may also be a label inside a cell.
        if _TOPIC.fullmatch(text if self.table else text.rstrip(":")) and not self.topic_level:
            self._heading(text, 0)
        elif self.table and self._continues_cell(text):
            self.table.rows[-1][-1].append(passage)
        elif text := LIST_MARK.sub("", text):
            self._add(passage._replace(text=text))

    def _continues_cell(self, text: str) -> bool:
        assert self.table
        rows = self.table.rows
        if not self.tabbed or len(rows) < 2 or CAPTION.match(text):
            return False
        if len(rows[-1]) < len(rows[0]) or self._table_goes_on():
            return True
        return not self.after_blank and (self.has_blanks or text.startswith("•"))

    def _table_goes_on(self) -> bool:
        for source in self.lines[self.number : self.number + _LINES_IN_A_CELL]:
            first = plain(source.partition("\t")[0])
            if "\t" in source.strip():
                return bool(tables.ROW_KEY.fullmatch(first)) and not HEADER_NAME.fullmatch(first)
            if CAPTION.match(first) or _TOPIC.fullmatch(first):
                break
        return False

    def _heading(self, text: str, level: int) -> None:
        self._close_table()
        current = self.sections[-1]
        known, heading = _topic_of(text), Passage(text, self.number)
        if level == 1 and not known:
            self.sections.append(Section(Topic.OTHER, blocks=[heading]))
        elif level > self.topic_level > 0 and (not known or current.topic is Topic.EXAMPLES):
            self.sections.append(Section(current.topic, current.subheading + 1, heading=heading))
        else:
            self.sections.append(Section(known or Topic.OTHER, heading=None if known else heading))
            self.topic_level = level

    def _fenced_code(self, line: str) -> Code:
        code, is_last = Code(), False
        line = _OPENING_FENCE.sub("", line)
        while True:
            if line:  # words beside a fence count too
                code.lines.append(Passage(normalise(line), self.number, self.scope.tags))
            if is_last or self.number == len(self.lines):
                return code
            line = self._take().lstrip("> \t").rstrip()
            is_last = line.startswith(("```", "~~~")) or line.endswith("```")
            line = line.strip("`~") if is_last else line

    def _html_table(self, line: str) -> Table:
        first, source, depth = self.number, [line], 0
        while True:
            depth += sum(-1 if closing else 1 for closing in _TABLE_TAG.findall(source[-1]))
            if depth <= 0 or self.number == len(self.lines):
                root = tables.parse_html("<body>" + "\n".join(source))
                return tables.html_table(root, first, self.scope)
            source.append(self._take())

    def _add(self, block: Passage | Table | Code) -> None:
        self._close_table()
        blocks = self.sections[-1].blocks
        above = blocks[-1] if blocks else None
        if isinstance(block, Table) and isinstance(above, Passage) and CAPTION.match(above.text):
            block.caption = above.text
        blocks.append(block)

    def _open_table(self, tabbed: bool) -> Table:
        if self.table is None or self.tabbed != tabbed:
            table = Table()
            self._add(table)
            self.table, self.tabbed = table, tabbed
        return self.table

    def _close_table(self) -> None:
        if self.table:
            tables.fill_continuations(self.table)
        self.table = None
