"""A line that is cut short is told apart from one that is not JSON."""

from pathlib import Path

import msgspec
import pytest

from ascert.devices.transport.recorded import RecordedLink
from ascert.spec.language import UserError
from ascert.spec.protocol import full_hello

REPLY = rb'{"msg":"result","id":"a","steps":[{"value":10},{"warning":["\u574f",true,null]}]}'


def link_with(line):
    lines = [msgspec.json.encode(full_hello("test")), line, REPLY]
    return RecordedLink(Path("results"), b"\n".join(lines))


def test_a_line_may_be_cut_inside_a_text_an_integer_or_a_word():
    for length in range(1, len(REPLY)):
        link = link_with(REPLY[:length])
        assert (link.truncated, list(link.replies)) == ([2], ["a"]), REPLY[:length]


@pytest.mark.parametrize("line", [b'{"id":"b","steps":[1,]}', b'{"id":"b"} truncated', b'{"id":5'])
def test_other_defects_are_refused(line):
    with pytest.raises(UserError) as error:
        link_with(line)
    assert error.value.note.key == "offline.unreadable"
