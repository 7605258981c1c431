import csv
import datetime
from pathlib import Path

import openpyxl
import pytest
from openpyxl.styles import Font

from inkpad import FileError, SettingError
from inkpad.userfiles.tables import read_table
from office import convert

DAY = datetime.datetime(2027, 3, 4)
SHOWN = [
    (2125551234, r"[<=9999999]###\-####;\(###\)\ ###\-####", "(212) 555-1234"),
    (1234, "00000", "01234"),
    (12345678, r"00000\-0000", "01234-5678"),
    (612345678, '0#" "##" "##" "##" "##', "06 12 34 56 78"),
    (447700900123, "General", "447700900123"),
    (12.5, "# ?/?", "12 1/2"),
    (1234.5, '"£"#,##0.00', "£1,234.50"),
    (20, r"#,##0\ [$€-407]", "20 €"),
    (7, '"Table "0', "Table 7"),
    (0.125, "0%", "13%"),
    (DAY, "mmmm", "March"),
    (DAY, "dddd d mmmm yyyy", "Thursday 4 March 2027"),
    (DAY, r"[$-F800]dddd\,\ mmmm\ dd\,\ yyyy", "Thursday, March 4, 2027"),
    (datetime.time(15, 30), "h:mm AM/PM", "3:30 PM"),
    (datetime.timedelta(hours=26, minutes=5), "[h]:mm", "26:05"),
]


@pytest.fixture(scope="module")
def workbooks(tmp_path_factory):
    folder, formats, guests = tmp_path_factory.mktemp("books"), openpyxl.Workbook(), openpyxl.Workbook()
    formats.active.append(["Value"])
    for row, (value, mask, _) in enumerate(SHOWN, 2):
        formats.active.cell(row, 1, value).number_format = mask
    (sheet := guests.active).title = "Bride"
    for row in (["Name", "Street"], ["Ann", "1 Elm St"], ["Tom"], ["Bob", "2 Ash Rd"], [], ["Cy", "3 Oak Rd"]):
        sheet.append(row)
    sheet.merge_cells("B2:B3")
    sheet.row_dimensions[4].hidden, sheet["A6"].font = True, Font(strike=True)
    for name, state in (("Groom", "visible"), ("Old", "hidden")):
        (other := guests.create_sheet(name)).sheet_state = state
        other.append(["Name"])
        other.append([f"{name}'s guest"])
    formats.save(folder / "formats.xlsx")
    guests.save(folder / "guests.xlsx")
    return [folder / "formats.xlsx", folder / "guests.xlsx"]


@pytest.fixture(scope="module", params=["xlsx", "xls", "ods"])
def saved(request, workbooks, tmp_path_factory):
    return workbooks if request.param == "xlsx" else convert(workbooks, request.param, tmp_path_factory.getbasetemp())


def test_numbers_and_dates_are_as_the_sheet_shows_them(saved):
    assert [row.cell("value") for row in read_table(saved[0]).rows] == [text for *_, text in SHOWN]


def test_libreoffice_shows_them_so_too(workbooks, tmp_path_factory):
    [shown] = convert(workbooks[:1], "csv:Text - txt - csv (StarCalc):44,34,76", tmp_path_factory.getbasetemp())
    assert [cell for [cell] in csv.reader(shown.read_text("utf-8").splitlines())][1:] == [text for *_, text in SHOWN]


def test_merged_filtered_and_struck_rows_and_other_sheets(saved):
    table = read_table(saved[1], ["name"])
    rows = [(row.number, row.cell("name"), row.cell("street"), list(row.doubts)) for row in table.rows]
    assert rows == [(2, "Ann", "1 Elm St", []), (3, "Tom", "1 Elm St", []), (6, "Cy", "3 Oak Rd", ["name"])]
    assert ([row.number for row in table.hidden], table.sheet, table.other_sheets) == ([4], "Bride", ("Groom",))
    assert read_table(saved[1], sheet="groom").rows[0].cell("name") == "Groom's guest"
    with pytest.raises(SettingError, match="Bride"):
        read_table(saved[1], sheet="Usher")


def test_a_merge_says_what_it_left_out(workbooks, run):
    said = run("merge", workbooks[1], "-t", "gift-tag", "--text", "{name}", "--skip", 6, "-o", "a.pdf").output
    assert all(part in said for part in ("2 cards", "left out 'Groom'", "filtered out: row 4 'Bob'", "row 6 'Cy'"))


def test_a_date_in_another_language_is_doubted():
    (book := openpyxl.Workbook()).active.append(["a", "b"])
    for column, mask in enumerate(("[$-40C]d mmmm", "[$-809]d mmmm"), 1):
        book.active.cell(2, column, DAY).number_format = mask
    book.save("dates.xlsx")
    assert list(read_table("dates.xlsx").rows[0].doubts) == ["a"]


def contacts(*cards):
    Path("contacts").write_text("".join(f"BEGIN:VCARD\n{card}\nEND:VCARD\n" for card in cards), "utf-8")
    return read_table("contacts").rows


def test_contacts_give_their_home_addresses():
    iphone, android, two_homes = contacts(
        "VERSION:3.0\nN:Lee;Zoë;;Dr;\nFN:Dr Zoë Lee\nPHOTO;ENCODING=b:AAAA\n BBBB\nADR;type=WORK:;;1 Works Rd;Hull;;;\n"
        "item1.ADR;type=HOME;type=pref:;;Flat 2\\n9 Mill\n  Lane;York;;YO1 1AA;UK",
        "VERSION:2.1\nN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:Wa=C5=82=C4=99sa;Micha=\n=C5=82;;;\n"
        "ADR;WORK:;;1 Works Rd;Hull;;;\nADR;HOME:;;3, Oak Rd;Bath;;;",
        "VERSION:4.0\nFN:Cy\nADR:;;1 Elm St;Leeds;;;\nADR:;;2 Ash Rd;Ely;;;",
    )
    columns = "name", "firstname", "street", "town", "postcode"
    assert [iphone.cell(key) for key in columns] == ["Dr Zoë Lee", "Zoë", "Flat 2\n9 Mill Lane", "York", "YO1 1AA"]
    assert [android.cell(key) for key in columns] == ["Michał Wałęsa", "Michał", "3, Oak Rd", "Bath", ""]
    assert not iphone.doubts and "2 addresses" in two_homes.doubts["street"]


def test_damaged_contacts_are_named():
    with pytest.raises(FileError, match=r"vCard .* damaged"):
        contacts("VERSION:3.0\nnonsense")


@pytest.mark.parametrize("title", ["", "Guests, 2027\n"])
@pytest.mark.parametrize("rows", [1, 2, 5])
@pytest.mark.parametrize("mark", ";\t")
def test_commas_within_cells_are_not_taken_for_the_separator(title, rows, mark):
    Path("list.csv").write_text(f"{title}name{mark}address\n" + f"Ann{mark}Flat 2, 1 High St, York\n" * rows)
    cells = [row.cells for row in read_table("list.csv").rows]
    assert cells == [{"name": "Ann", "address": "Flat 2, 1 High St, York"}] * rows
