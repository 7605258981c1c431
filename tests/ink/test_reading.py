import contextlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkpad import FileError, InkError
from inkpad.ink.inkml import read_inkml
from inkpad.ink.inkml_values import decode_trace
from inkpad.ink.markup import parse_xml
from inkpad.ink.reading import MOST_BYTES, read_samples
from inkpad.ink.unipen import parse_unipen

UNIPEN = """.VERSION 1.0
.COORD Y X P
.X_POINTS_PER_MM 10
.Y_POINTS_PER_INCH 127
.POINTS_PER_SECOND 100
.SEGMENT WORD 0-2 OK "it\\"s"
.SEGMENT CHARACTER 0 OK "i"
.PEN_DOWN
0 0 5
10 20 6
.PEN_UP
.PEN_UP
3 3 0
.PEN_DOWN
5 30 7
5 40 8
5 50 9
.PEN_DOWN
0 60 1
0 70 1
0 80 1
.SEGMENT WORD 3:1-3:2 ? "café"
"""


def strokes(sample):
    return [stroke.round(6).tolist() for stroke in sample.ink.strokes]


def inkml(body):
    return read_inkml(parse_xml(f'<ink xmlns="http://www.w3.org/2003/InkML">{body}</ink>'))


def truth(text):
    return f'<annotation type="truth">{text}</annotation>'


def test_differences_wildcards_and_intermittent_channels():
    rows = decode_trace("""100 200,'2'-3,"1"1 T,**,!#A - 1 F,12'0 ?""", 2, 1)
    assert rows[:, :2].tolist() == [[100, 200], [102, 197], [105, 195], [109, 194], [10, 192], [12, 192]]
    assert np.array_equal(rows[:, 2], [0, 0, 1, 1, 0, np.nan], equal_nan=True)


@given(st.lists(st.tuples(st.integers(-999, 999), st.integers(-999, 999)), min_size=3, max_size=20))
def test_difference_coding_round_trips(points):
    first, second = np.diff(points, axis=0), np.diff(points, 2, axis=0)
    coded = ["{} {}".format(*points[0]), "'{}'{}".format(*first[0]), '"{}"{}'.format(*second[0])]
    coded += [f"{x} {y}".replace(" -", "-") for x, y in second[1:]]
    assert np.array_equal(decode_trace(",".join(coded), 2), points)


def test_channel_order_units_and_orientation():
    [sample] = inkml(
        '<traceFormat><channel name="T" units="s"/><channel name="Y" units="cm" orientation="-ve"/>'
        '<channel name="X" units="in"/></traceFormat><trace>0 1 1, 0.5 2 2</trace><trace type="penUp">1 1 1</trace>'
    )
    assert strokes(sample) == [[[25.4, -10], [50.8, -20]]]
    assert sample.ink.channels["T"].tolist() == [0, 500]


def test_contexts_and_resolution_as_office_writes_them():
    [sample] = inkml(
        '<definitions><context xml:id="a"><inkSource><traceFormat><channel name="X" units="cm"/>'
        '<channel name="Y" units="cm"/><channel name="F"/></traceFormat><channelProperties>'
        '<channelProperty channel="X" name="resolution" value="1000" units="1/cm"/>'
        '<channelProperty channel="Y" name="resolution" value="500" units="1/cm"/></channelProperties></inkSource>'
        '</context><traceFormat xml:id="f"><channel name="Y"/><channel name="X"/></traceFormat>'
        '<context xml:id="b" traceFormatRef="#f"/></definitions>'
        "<trace contextRef=\"#a\">100 100 7,'100'100'0</trace>"
        '<traceGroup contextRef="#b"><trace>1 2</trace></traceGroup>'
    )
    assert strokes(sample) == [[[1, 2], [2, 4]], [[2, 1]]]


def test_trace_views_select_points_and_parts_of_groups():
    found = inkml(
        '<trace id="a">1 1, 2 2, 3 3</trace><traceGroup xml:id="g"><trace>4 4, 5 5</trace><trace>6 6, 7 7</trace>'
        f"</traceGroup><traceGroup>{truth('Segmentation')}<traceGroup>{truth('one')}"
        '<traceView traceDataRef="a" from="2"/></traceGroup></traceGroup>'
        f'<traceView>{truth("two")}<traceView traceDataRef="#g" from="1:2" to="2:1"/></traceView>'
    )
    assert [(s.text, strokes(s)) for s in found] == [("one", [[[2, 2], [3, 3]]]), ("two", [[[5, 5]], [[6, 6]]])]


def test_unipen_columns_components_and_point_ranges():
    first, second = parse_unipen(UNIPEN)
    assert (first.text, strokes(first)) == ('it"s', [[[0, 0], [2, -2]], [[3, -1], [4, -1], [5, -1]]])
    assert first.ink.channels["F"].tolist() == [5, 6, 7, 8, 9]
    assert first.ink.channels["T"].tolist() == [0, 10, 30, 40, 50]
    assert (second.text, strokes(second)) == ("café", [[[7, 0], [8, 0]]])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r", "\n\n"])
def test_files_as_other_systems_save_them(encoding, newline):
    Path("ink.DAT").write_bytes(UNIPEN.replace("\n", newline).encode(encoding))
    assert [(s.text, strokes(s)) for s in read_samples("ink.DAT")] == [
        (s.text, strokes(s)) for s in parse_unipen(UNIPEN)
    ]


DOUBLING = "".join(
    f'<traceGroup id="g{n + 1}"><traceView traceDataRef="g{n}"/><traceView traceDataRef="g{n}"/></traceGroup>'
    for n in range(40)
)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("Dear diary", "neither InkML nor UNIPEN"),
        ("<ink><trace>1 2", "XML is broken"),
        ("<html/>", "not InkML"),
        ("<ink/>", "no strokes"),
        ('<!DOCTYPE ink [<!ENTITY a "b">]><ink>&a;</ink>', "entities"),
        ('<!DOCTYPE ink [<!ENTITY a SYSTEM "other.txt">]><ink>&a;</ink>', "entities"),
        ("<ink><trace>1 2, NaN 3</trace></ink>", "not a number"),
        ("<ink><trace>1 2, 1e999 3</trace></ink>", "infinite"),
        ("<ink><trace>1 2, 3</trace></ink>", "not 2 numbers"),
        (f'<ink>{truth("a")}<traceView traceDataRef="#gone"/></ink>', "not in the file"),
        (f'<ink><traceGroup id="g">{truth("a")}<traceView traceDataRef="g"/></traceGroup></ink>', "themselves"),
        (f'<ink>{truth("a")}<trace id="g0">1 2</trace>{DOUBLING}</ink>', "too many times"),
        ("<ink>" + "<traceGroup>" * 5000 + "</traceGroup>" * 5000 + "</ink>", "too deeply"),
        ('.PEN_DOWN\n1 2\n.SEGMENT WORD 0-99999999999 ? "a"', "cut short"),
        (".PEN_DOWN\n1 2\n3", "not rows"),
        (".WRITER_ID a\n.PEN_DOWN\n1 2\n.WRITER_ID b\n", "2 writers"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_files_name_their_fault(content, cause):
    Path("bad").write_text(content)
    with pytest.raises(InkError, match=f"cannot read bad: .*{cause}"):
        read_samples("bad")


def test_a_file_over_the_limit_is_refused():
    Path("big").write_bytes(bytes(MOST_BYTES + 1))
    with pytest.raises(FileError, match="limit"):
        read_samples("big")


@given(st.text("0123456789 ,.-+'\"!*?TF#e", max_size=40))
def test_any_trace_is_decoded_or_refused(text):
    with contextlib.suppress(InkError):
        assert decode_trace(text, 2).shape[1] == 2


@given(st.integers(0, len(UNIPEN)), st.integers(0, 9), st.text('.-:," \n019eX', max_size=4))
def test_any_damaged_unipen_is_read_or_refused(at, removed, added):
    with contextlib.suppress(InkError):
        assert all(len(sample.ink.xy) for sample in parse_unipen(UNIPEN[:at] + added + UNIPEN[at + removed :]))


@pytest.mark.parametrize(
    ("name", "segments", "count"), [("words", 104, 589), ("lines", 7, 625), ("time-pressure", 1, 1)]
)
def test_published_unipen_files(shared, name, segments, count):
    text = (shared / f"data/ink-files/unipen-{name}.dat").read_text()
    assert len(parse_unipen(text)) == segments
    assert len(parse_unipen(text.replace(".SEGMENT", ".COMMENT"))[0].ink.ends) == count


@pytest.mark.parametrize("name", ["sentence", "words"])
def test_tablet_pc_inkml(shared, name):
    [sample] = read_samples(shared / f"data/ink-files/imadoc-{name}.inkml")
    assert (sample.text, len(sample.ink.ends)) == ("you take out of circulation many millions of dollars", 48)
