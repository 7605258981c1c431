import re
from pathlib import Path

import pytest
from pypdf import PdfReader

import inkpad
from inkpad.userfiles.tables import read_table
from inkpad.workflows.merge import contact_sheet, jobs
from inkpad.workflows.merge.proof import prove

HEADER = "name,flat,street,town,zip,notes\n"
GOOD = (
    "Ann Smith,,1 High St,Leeds,12345,\n"
    "Zoë O\u2019Neill-Müller,Flat 2,9 Mill Lane,York,22345,vegan\n"
    'Michał Wałęsa,,The Old Rectory,Bath,32345,"late, as ever"\n'
    "Nan,,4 Elm Rd,Dublin 4,42345,her husband died in May\n"
    "Mr & Mrs van der Berg,,5 Ash Rd,St Ives,52345-1234,\n"
    "Søren McÉwan Jr.,,6 Oak Rd,São Paulo,62345,coming?\n"
    "Robert (Bob) Null III,,7 Fir Rd,Hull,72345,\n"
)
ADDRESS = "{name}\n{flat}\n{street}\n{town} {zip}"
MERGE = "merge", "guests.csv", "-t", "note-card", "--text", "Dear {name}", "--hand", "demo-print", "-o", "cards.pdf"


@pytest.fixture
def scribe():
    return inkpad.Scribe(inkpad.Hand.load("demo-print"))


def plan_of(address="", text="Dear {name}"):
    return inkpad.Plan.of(inkpad.load_template("note-card"), {"message": text, "address": address} if address else text)


def found(scribe, content, address=ADDRESS, text="Dear {name}"):
    Path("guests.csv").write_text(content, "utf-8")
    plan = plan_of(address, text)
    return prove(scribe, plan, read_table("guests.csv", plan.columns)).findings


def test_an_ordinary_list_is_not_queried(scribe):
    assert found(scribe, HEADER + GOOD) == ()
    assert found(scribe, HEADER + GOOD.replace(",\n", "\n")) == ()
    assert found(scribe, HEADER + GOOD.replace("\n", ",\n")) == ()
    assert found(scribe, (HEADER + GOOD).replace(",", ", ")) == ()
    assert found(scribe, "first name,last name\nAnn,Lee\nAnn,Roe\n", "", "Dear {first name}") == ()


@pytest.mark.parametrize(
    ("row", "level", "cause"),
    [
        ("Cy,,Flat 2, 9 Ash Rd,York,12345,", "doubt", "more cells"),
        ("Cy,,Rose Cottage, Church Lane,York,12345", "doubt", "wrong columns"),
        ("Cy,,Rose Cottage,9 Ash Rd,York,12345", "doubt", "wrong columns"),
        ("Cy,,2 Ash Rd,12345,York,", "doubt", "wrong columns"),
        ("Cy,2 Ash Rd,York,12345,", "doubt", "fewer cells"),
        ("Cy,,,York,12345,", "doubt", "'street' is empty"),
        ("Cy,,2 Ash Rd,\u202a\u202c,12345,", "doubt", "'town' is empty"),
        ("Cy,,2 Ash Rd,Boston,2134,", "doubt", "leading 0"),
        ("Cy,,TBC,York,12345,", "doubt", "stand in"),
        ("JosÃ©,,2 Ash Rd,York,12345,", "doubt", "be 'José'"),
        ("Ayþe,,2 Ash Rd,York,12345,", "doubt", "be 'Ayşe'"),
        ("RenŽe,,2 Ash Rd,York,12345,", "doubt", "be 'Renée'"),
        ("Micha?,,2 Ash Rd,York,12345,", "doubt", "lost a letter"),
        ("Cy (died 2025),,2 Ash Rd,York,12345,", "doubt", "remark"),
        ("Cy,,2 Ash Rd,York,12345,Deceased", "doubt", "'notes' says 'Deceased'"),
        ("Cy &amp; Di,,2 Ash Rd,York,12345,", "doubt", "markup"),
        ("cy young,,2 Ash Rd,York,12345,", "doubt", "no capital"),
        ("Cy,,2 Ash Rd ::: 1 Works Rd,York ::: Hull,12345,", "fault", "several values"),
        (",,2 Ash Rd,York,12345,", "fault", "'name' is empty"),
        ("Cy 🦊,,2 Ash Rd,York,12345,", "fault", "FOX FACE"),
        ("ANN SMITH,,1 High St.,Leeds,12345,again", "note", "duplicate of row 2"),
    ],
)
def test_a_bad_row_is_named_and_no_other(scribe, row, level, cause):
    [finding] = found(scribe, HEADER + GOOD + row)
    assert (finding.row, finding.level) == (9, level) and cause in finding.text


def test_even_a_short_list_shows_a_shift_or_a_gap(scribe):
    address = "{name}\n{street}\n{town}"
    start = "name,street,town,notes\nAnn,1 High St,Leeds,\n"
    assert [own.row for own in found(scribe, start + "Bob,Flat 2, 9 Mill Lane,York,\n", address)] == [3]
    assert [own.row for own in found(scribe, start + "Bob,,York,\nCy,3 Elm Rd,,\n", address)] == [3, 4]
    assert found(scribe, start + "Bob,,York,\n", "{name}\n{street?}\n{town}") == ()


def test_headings_totals_and_rows_above_the_header_are_named(scribe):
    content = "Al,pen\nname,gift\nAnn,rug\nGroom's side,\nBob,pan\nTotal,2\n"
    assert [own.row for own in found(scribe, content, "")] == [0, 4, 6]


def test_a_doubt_stops_the_merge_until_it_is_settled(run):
    Path("guests.csv").write_text("name\nAnn\nTBC\nMicha?\nAnn\n#N/A\n")
    stopped = run(*MERGE)
    assert stopped.exit_code == 1 and not list(Path().glob("cards*"))
    assert all(part in stopped.stderr for part in ("--skip 3,4,6", "--accept 3,4\n", "row 5: it is a duplicate"))
    assert "row 6" in run(*MERGE, "--accept", "all").stderr
    assert "no row 9" in run(*MERGE, "--skip", "9").stderr
    assert "as you asked: row 4 'Micha?', row 6" in run(*MERGE, "--accept", "3", "--skip", "4,6").output
    assert [entry.label for entry in jobs.load_job("cards.inkjob").entries] == ["Ann", "TBC", "Ann"]


def test_a_suggested_spelling_can_be_taken(run):
    Path("guests.csv").write_text("name\nJosÃ© GarcÃ\xada\nAyþe\n", "utf-8")
    assert "--respell 2,3" in run(*MERGE).stderr
    run(*MERGE, "--respell", "all")
    assert [entry.label for entry in jobs.load_job("cards.inkjob").entries] == ["José García", "Ayşe"]


def test_the_command_shows_the_readings_or_asks(run, monkeypatch):
    Path("guests.csv").write_bytes("name\nAyşe Yılmaz\n".encode("cp1254"))  # noqa: RUF001
    assert re.search(r"--encoding cp1254 +Ayşe", run(*MERGE).stderr) and not Path("cards.pdf").exists()
    run(*MERGE, "--encoding", "cp1254")
    assert jobs.load_job("cards.inkjob").entries[0].label.startswith("Ayşe")
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda _: True, raising=False)
    monkeypatch.setattr("click.prompt", lambda *_, **__: 1)
    assert run(*MERGE, "--force").exit_code == 0


def test_a_mistake_in_the_text_is_told_once(scribe):
    with pytest.raises(inkpad.TextError, match=r"^cannot write .*FOX"):
        found(scribe, HEADER + GOOD, text="🦊 {name}")


def test_the_contact_sheet_begins_with_the_longest_and_oddest(scribe, run):
    names = ["Bobby", "Carla", "Al", "Maximilian Featherstonehaugh", "Zoë Li", "Denise Lee", "Emily"]
    Path("guests.csv").write_text("\n".join(["name", *names]), "utf-8")
    inkpad.mail_merge("guests.csv", plan_of(), "cards.pdf", scribe)
    shown = contact_sheet.oddest_first(jobs.load_job("cards.inkjob"))
    assert [own.entry.row for own in shown[:3]] == [5, 4, 6] and len(shown) == len(names)
    assert "4 cards" in run("job", "proof", "cards.inkjob", "--most", 4).output
    [page] = PdfReader("cards-proof.pdf").pages
    assert re.findall(r"Row (\d)", page.extract_text()) == list("5467") and len(page.images) == 4
    assert "has ë" in page.extract_text() and "--force" in run("job", "proof", "cards.inkjob").stderr
