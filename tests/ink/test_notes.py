import gzip
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import fake_notes
from inkpad import Hand, InkError, InkpadError
from inkpad.ink.erasing import without_erased
from inkpad.ink.notes import pages
from inkpad.ink.reading import is_ink, read_samples

few = settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
seeds = st.integers(0, 2**32 - 1)
every_format = pytest.mark.parametrize("save", fake_notes.FORMATS.values(), ids=fake_notes.FORMATS)


def scribbles(seed, count=10):
    random = np.random.default_rng(seed)
    return [
        random.uniform(20, 150, 2) + random.normal(size=(random.integers(8, 20), 2)).cumsum(0) for _ in range(count)
    ]


def read(content):
    Path("note").write_bytes(content)
    [sample] = read_samples("note")
    return sample.ink


@every_format
@few
@given(seeds)
def test_strokes_come_back_in_order_and_in_millimetres(save, seed):
    strokes = scribbles(seed)
    ink, xy = read(save(strokes)), np.concatenate(strokes)
    assert is_ink("note") and list(map(len, ink.strokes)) == list(map(len, strokes))
    np.testing.assert_allclose(ink.xy - ink.xy[0], xy - xy[0], atol=0.01)


@every_format
@few
@given(seeds)
def test_a_damaged_file_is_read_or_refused_by_name(save, seed):
    random, content = np.random.default_rng(seed), bytearray(save(scribbles(0)))
    for place in random.integers(len(content), size=3):
        content[place] = random.integers(256)
    Path("note").write_bytes(content[: random.integers(len(content))] if seed % 2 else content)
    assert is_ink("note") in (True, False)
    try:
        assert all(np.isfinite(sample.ink.xy).all() for sample in read_samples("note"))
    except InkpadError as error:
        assert "note" in str(error)


@pytest.mark.parametrize("name", ["xournal", "rm 3", "rm 6", "rmdoc", "uim 3.1 packed", "svg"])
def test_a_file_that_is_cut_short_is_refused(name):
    content = fake_notes.FORMATS[name](scribbles(0))
    with pytest.raises(InkError, match=r"cut short|broken"):
        read(content[: len(content) * 3 // 4])


def test_other_files_are_not_ink():
    Hand.load("demo-print").write("A letter, saved as outlines").save("outlines.pdf", raster=True)
    Path("ruled.pdf").write_bytes(fake_notes.pdf([np.array([[0, y], [200, y]]) for y in range(40)]))
    Path("words.txt").write_text("In that format, <ink> is a tag")
    Path("words.gz").write_bytes(gzip.compress(b"words"))
    with zipfile.ZipFile("other.zip", "w") as archive:
        archive.writestr("a.txt", "words")
    assert not any(map(is_ink, ["outlines.pdf", "ruled.pdf", "words.txt", "words.gz", "other.zip", "missing", "."]))


def test_highlighters_and_erased_strokes_are_left_out():
    kept, gone = np.array([[0.0, 0], [5, 5]]), np.array([[50.0, 0], [55, 5]])
    rubbing = fake_notes.numbers(gone[::-1] * fake_notes.POINTS)
    marked = f'<stroke tool="highlighter">0 0 9 9</stroke><stroke tool="eraser">{rubbing}</stroke>'
    faint = '<path d="M0 9H90" stroke="yellow" stroke-width="5" stroke-opacity=".4"/><path d="M0 8H9" stroke="white"/>'
    for content in (
        fake_notes.xournal([kept, gone], marked),
        fake_notes.svg([kept], faint),
        fake_notes.remarkable([kept, gone, kept, gone], 5, tools=[15, 15, 18, 6]),
        fake_notes.remarkable([kept, gone], tools=[15, 18]),
    ):
        np.testing.assert_allclose(read(content).xy, kept, atol=0.01)


def test_curves_are_followed():
    ink = read(fake_notes.svg([], '<path d="M10 0 C10 5.523 5.523 10 0 10 A10 10 0 0 1 -10 0" stroke="black"/>'))
    assert len(ink.xy) > 10
    np.testing.assert_allclose(np.hypot(*ink.xy.T), 10, atol=0.02)


def test_a_notebook_is_read_in_its_own_order_without_deleted_pages():
    first, second, third = (scribbles(seed, 1) for seed in range(3))
    one, other = read(fake_notes.notebook(first, second, third, deleted=[1])).strokes
    np.testing.assert_allclose([one[0, 0], other[0, 0]], [first[0][0, 0], third[0][0, 0]], atol=0.01)
    assert other[:, 1].min() > one[:, 1].max()


def test_outlines_are_named():
    with pytest.raises(InkError, match="filled outlines"):
        read(b'<svg><path d="M0 0L5 5L0 9Z"/></svg>')


def test_limits(monkeypatch):
    doubling = "".join(f'<g id="g{n + 1}"><use href="#g{n}"/><use href="#g{n}"/></g>' for n in range(40))
    with pytest.raises(InkError, match="over 200,000 shapes"):
        read(fake_notes.svg([], f'<path id="g0" d="M0 0H1"/>{doubling}'))
    with pytest.raises(InkError, match="damaged"):
        read(fake_notes.svg([], '<g id="g"><use href="#g"/></g>'))
    with pytest.raises(InkError, match="unpacks to over"):
        read(gzip.compress(bytes(pages.MOST_UNPACKED_BYTES + 1), 1))
    monkeypatch.setattr(pages, "MOST_STROKES", 9)
    with pytest.raises(InkError, match="over 9 strokes"):
        read(fake_notes.xournal(scribbles(0)))


@given(seeds)
def test_an_eraser_takes_what_it_crosses_and_nothing_later(seed):
    x = np.random.default_rng(seed).permutation(10) * 5.0
    stems, sweep = [np.array([[own, 0], [own, 9]]) for own in x], np.array([[12.0, 4], [33, 5]])
    kept = without_erased([*((stem, False) for stem in stems[:7]), (sweep, True), *((s, False) for s in stems[7:])])
    assert [stem[0, 0] for stem in kept] == [own for n, own in enumerate(x) if n >= 7 or not 12 < own < 33]
