import csv
import datetime
import io
import re
from pathlib import Path

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from inkpad import FileError, Hand, Ink, Sample, TextError
from inkpad.page.templates import load_template
from inkpad.userfiles.tables import TableRow, read_table
from inkpad.workflows.cards import Scribe
from inkpad.workflows.merge import exporting, fields, jobs, merging
from inkpad.workflows.merge.plans import Plan

GUESTS = [
    ["First name", "Gift", "Street", "Flat", "Zip"],
    ["Zoë", "vase, blue", "1 Elm St", "", "01234"],
    ["Bob", "pan", "2 Ash Rd", "Flat 4", "90210"],
]
TEXT = "Dear {first_name}, thanks for the {gift}."
MERGE = "merge", "guests.csv", "--template", "thank-you", "--text", TEXT, "--hand", "demo-print"


def as_csv(rows, delimiter=","):
    csv.writer(stream := io.StringIO(), delimiter=delimiter).writerows(rows)
    return stream.getvalue()


@pytest.fixture(autouse=True)
def guests():
    Path("guests.csv").write_text(as_csv(GUESTS))


def texts(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def drawings(path):
    return [re.sub(rb"(?s)BT.*?ET", b"", page.get_contents().get_data()) for page in PdfReader(path).pages]


def cells(content, *wanted):
    Path("list.csv").write_bytes(content)
    return [[row.cells[key] for key in wanted] for row in read_table("list.csv", wanted).rows]


def test_cards_and_envelopes(run):
    assert (
        "2 cards"
        in run(*MERGE, "--address", r"{First Name}\n{flat}\n{street}, {flat}\n{zip}", "-o", "cards.pdf").output
    )
    assert texts("cards.pdf") == [
        "Thank you",
        "Dear Zoë, thanks for the vase, blue.",
        "Thank you",
        "Dear Bob, thanks for the pan.",
    ]
    assert drawings("cards.pdf")[0] != drawings("cards.pdf")[2]
    assert jobs.load_job("cards.inkjob").entries[0].texts[1]["address"] == "Zoë\n1 Elm St\n01234"
    assert PdfReader("cards-envelopes.pdf").pages[1].mediabox.width == pytest.approx(162 / 25.4 * 72, abs=0.01)


def test_a_reprint_is_identical_even_when_the_hand_is_gone(run, mine):
    run(*MERGE[:-2], "-o", "cards.pdf")
    Hand.delete("mine")
    run("job", "export", "cards.inkjob", "--rows", "3-", "-o", "again.pdf")
    run("job", "export", "cards.inkjob", "-o", "all.pdf")
    assert drawings("again.pdf") == drawings("cards.pdf")[2:] and len(drawings("again.pdf")[1]) > 5000
    assert Path("all.pdf").read_bytes() == Path("cards.pdf").read_bytes()
    assert run("job", "list", "cards.inkjob").output.splitlines()[2].split()[:4] == ["3", "3", "Dear", "Bob,"]
    assert "no row 9" in run("job", "export", "cards.inkjob", "--rows", "2,9", "-o", "x.pdf").stderr


def test_editing_or_redrawing_changes_only_that_card(run):
    run(*MERGE, "-o", "cards.pdf")
    for step, output, same in (
        (["edit", "cards.inkjob", 2, "--text", "Dearest {Zoë}"], "b.pdf", [True, False, True, True]),
        (["redraw", "cards.inkjob", 3], "c.pdf", [True, False, False, False]),
    ):
        run("job", *step)
        run("job", "export", "cards.inkjob", "-o", output)
        assert [a == b for a, b in zip(drawings("cards.pdf"), drawings(output), strict=True)] == same
    assert texts("c.pdf")[1::2] == ["Dearest {Zoë}", "Dear Bob, thanks for the pan."]


def test_each_command_is_one_call():
    plan = Plan.of(load_template("gift-tag"), "For {first name}")
    done = merging.mail_merge(
        "guests.csv", plan, "tags.pdf", Scribe(Hand.load("demo-print")), progress=(seen := []).append
    )
    assert done == ([Path("tags.pdf")], 2, "demo-print", ()) and seen == [0.25, 0.5, 0.75, 1]
    merging.edit_job("tags.inkjob", 3, {plan.templates[0].boxes[0].name: "For Robert"})
    assert list(merging.list_job("tags.inkjob")) == [(2, 1, "For Zoë"), (3, 1, "For Robert")]
    assert texts(exporting.export_job("tags.inkjob", "one.pdf", "3").paths[0]) == ["For Robert"]


def test_every_bad_row_is_reported_and_nothing_is_written(run):
    bad = [["Cy", ""], ["🎂", "x"], ["Di", "so long " * 400], ["Ed", "#N/A"], ["Flo", *"abcde"]]
    Path("guests.csv").write_text(as_csv([*GUESTS, [], *bad]))
    result = run(*MERGE, "-o", "cards.pdf")
    causes = "'gift' is empty", "BIRTHDAY CAKE", "does not fit", "#N/A", "more cells"
    for number, (line, cause) in enumerate(zip(result.stderr.splitlines()[1:6], causes, strict=True), 5):
        assert f"row {number}: " in line and cause in line
    assert result.exit_code == 1 and not list(Path().glob("cards*"))


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (["--text", "{gifts}"], "did you mean {Gift}?"),
        (["--text", "Dear {name"], "stray {"),
        (["--text", "{gift.__class__}"], "no column"),
        (["--envelope", "envelope-dl"], "need an address"),
        (["-o", "guests.csv"], "cannot tell the format"),
        (["-o", "nowhere/a.pdf"], "No such file"),
    ],
)
def test_a_bad_plan_is_named(run, more, cause):
    assert cause in run(*MERGE, "-o", "cards.pdf", *more).stderr


def test_a_cell_cannot_steer_a_path_or_summon_a_signature(run, mine):
    mine.keep_phrase(Sample("Gran", Ink.from_strokes([[(0, 0), (5, 3), (9, 0)]])))
    Path("guests.csv").write_text(as_csv([["name", "gift"], ["../../[[Gran]]", "x"], ["{gift}", "=1+1"]]))
    run("merge", "guests.csv", "-t", "gift-tag", "--text", "{name} {gift} [[Gran]]", "--each", "-o", "tag.pdf")
    assert {path.name: texts(path) for path in Path().glob("*.pdf")} == {
        "tag-2-Gran.pdf": ["../../[[Gran]] x Gran"],
        "tag-3-gift.pdf": ["{gift} =1+1 Gran"],
    }


@pytest.mark.parametrize(
    "content",
    [
        as_csv(GUESTS, ";").encode("cp1252"),
        as_csv(GUESTS, "\t").encode("utf-16"),
        ("sep=;\n" + as_csv(GUESTS, ";")).encode("utf-8-sig"),
        as_csv([["Gift"], ["Our wedding, June"], [], *GUESTS[:2], [""] * 5, GUESTS[0], GUESTS[2]], ";").encode(),
        as_csv([["", *(f" {cell.upper()} " for cell in GUESTS[0])], *(["", *row] for row in GUESTS[1:])]).encode(),
        as_csv(GUESTS).replace("01234", '="01234"').replace("\r\n", "\r").encode(),
    ],
)
def test_lists_as_people_save_them(content):
    assert cells(content, "firstname", "gift", "zip") == [[row[i] for i in (0, 1, 4)] for row in GUESTS[1:]]


@pytest.mark.parametrize(
    ("names", "encoding"),
    [("Łukasz Wałęsa, Małgorzata Dąbrowska", "cp1250"), ("Jiří Dvořák, Věra Němcová", "cp1250"), ("Ольга", "cp1251")],
)
def test_a_list_in_another_code_page_is_refused_not_misspelt(names, encoding):
    with pytest.raises(FileError, match="how its accented letters"):
        cells("\r\n".join(["Name", *names.split(", ")]).encode(encoding), "name")


def test_one_column_keeps_its_commas():
    assert cells(b"Name\nAnn, Bob and Cy\nDi\n", "name") == [["Ann, Bob and Cy"], ["Di"]]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.lists(st.text('ab,;"\n|\t', max_size=6).map("x{}x".format), min_size=2, max_size=2), min_size=1),
    st.sampled_from(",;\t"),
)
def test_any_cells_come_back(rows, delimiter):
    assert cells(as_csv([["one", "two"], *rows], delimiter).encode(), "one", "two") == rows


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no rows"),
        (b"name\n", "no rows"),
        (b'name,gift\nAnn,"vase\nBob,pan\n', "row 2 .* never closed"),
        (b"name,Name\na,b", "two columns"),
        (b"PK\x03\x04 nonsense", "damaged"),
        (b"name\n" + b"a\n" * 20_001, "limit"),
    ],
    ids=range(6),
)
def test_bad_lists_are_named(content, cause):
    with pytest.raises(FileError, match=cause):
        cells(content, "name")


def test_a_workbook_reads_as_it_shows():
    day = datetime.datetime(2027, 3, 4)
    shown = [
        (1234, "00000", "01234"),
        (12345678, "00000\\-0000", "01234-5678"),
        (1234, "[<=99999]00000;00000\\-0000", "01234"),
        (42, "General", "42"),
        (1234.5, '"£"#,##0.00', "£1,234.50"),
        (20, "#,##0\\ [$€-407]", "20 €"),
        (0.125, "0%", "13%"),
        (day, "mm-dd-yy", "4 March 2027"),
        (day, "[$-409]mmmm d, yyyy", "March 4, 2027"),
        (day, "d-mmm", "4-Mar"),
        (datetime.time(15, 30), "h:mm AM/PM", "3:30 PM"),
    ]
    book = openpyxl.Workbook()
    book.active.append(["Notes", "are on this sheet"])
    sheet = book.create_sheet()
    sheet["B3"] = "Value"
    for row, (value, mask, _) in enumerate(shown, 4):
        sheet.cell(row, 2, value).number_format = mask
    book.save("list.xlsx")
    rows = read_table("list.xlsx", ["value"]).rows
    assert [(row.number, row.cells["value"]) for row in rows] == list(enumerate([text for *_, text in shown], 4))


def test_optional_cells_close_up():
    row = TableRow(2, {"name": "Ann", "title": "", "ps": ""})
    assert fields.filled("Dear {title?} {name} {ps?},\n\n{ps?}\n{{bye}}", row, "message") == "Dear Ann,\n\n{bye}"
    with pytest.raises(TextError, match="address is empty"):
        fields.filled("{name}\n{ps}", row, "address")


def test_a_damaged_job_is_named(run):
    run(*MERGE, "-o", "cards.pdf")
    Path("cards.inkjob").write_bytes(Path("cards.inkjob").read_bytes()[:-900])
    assert "damaged" in run("job", "list", "cards.inkjob").stderr
    assert "--force" in run(*MERGE, "-o", "cards.png").stderr
