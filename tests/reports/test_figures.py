import pytest
from report_samples import smoke

from ascert.conformance.results import Blocks, CopyLayout, Register
from ascert.reports.copy_figure import copy_figure
from ascert.reports.register_figure import misread_register
from ascert.reports.view import ReportView
from ascert.spec.language import note


def boxes(figure, style):
    return [box[:4] for box in figure.boxes if box[4] == style]


def label_over(figure, x, y):
    """The nearest label that begins left of `x`, a little above `y`."""
    return max(label for label in figure.labels if label[0] < x + 5 and 0 < y - label[1] < 12)[2]


@pytest.mark.parametrize("is_narrow", [False, True])
def test_the_wrong_bit_stands_under_its_number(is_narrow):
    register = Register(read=0b111 << 6, expected=0b010 << 6, actual=0b110 << 6, wrong=1 << 8)
    figure = misread_register(ReportView(smoke(), "en"), register)
    figure = figure.narrow if is_narrow else figure
    [(x, y, width, height)] = boxes(figure, "wrong")
    column = [
        text for at, row, text, _ in figure.labels if at == x + width / 2 and -40 < row - y < 25
    ]
    assert column == ["8", "0", "1"]
    assert y + height <= figure.height


@pytest.mark.parametrize(
    ("counts", "place"), [((2, 2, 2), (1, 0, 1)), ((2**21 - 1, 2**21 - 1, 4095), (9, 8, 7))]
)
@pytest.mark.parametrize("is_narrow", [False, True])
def test_wrong_bytes_stand_in_their_block_however_large_the_copy(counts, place, is_narrow):
    strides = (2**45, 2**20, 64)
    side = Blocks("GM", 4096, 32, tuple(zip(counts, strides, strict=True)))
    addr = 4096 + sum(index * stride for index, stride in zip(place, strides, strict=True))
    at = note("judge.at-block", **dict(zip(("outer", "inner", "block"), place, strict=True)))
    figure = copy_figure(ReportView(smoke(), "en"), CopyLayout(side, side, 0, 32, [(addr, 16)]), at)
    figure = figure.narrow if is_narrow else figure
    [(x, y, width, _)] = boxes(figure, "wrong")
    [block] = [box for box in boxes(figure, "data") if box[0] == x and box[1] <= y < box[1] + 30]
    assert width == pytest.approx(block[2] / 2, abs=0.2)
    assert label_over(figure, x, y) == ".".join(map(str, place))
    assert ("Only some" in figure.caption) == (counts[0] > 2 or is_narrow)
    assert all(0 <= left <= left + size <= figure.width for left, _, size, *_ in figure.boxes)


@pytest.mark.parametrize("dims", [(), ((0, 0), (1, 0), (1, 32)), ((3, 0), (1, 0), (2, -64))])
def test_a_stray_write_lies_outside_every_block(dims):
    layout = CopyLayout(None, Blocks("UB", 256, 32, dims), 0, 32, [(288, 8)])
    figure = copy_figure(ReportView(smoke(), "zh"), layout, None)
    [(x, *_)] = boxes(figure, "wrong")
    assert all(left + width <= x + 0.2 for left, _, width, _ in boxes(figure, "data"))
