from pathlib import Path

import openpyxl
import pytest
from pypdf import PdfReader

from inkpad.workflows.merge import jobs

ADDRESSED = "Name,Street,Town\nAnn,1 Elm St,Leeds\nBob,,York\n,3 Oak Rd,Hull\nAnn,1 Elm St,Leeds\n"


def merging(drive, path, address="", **preferences):
    driver = drive(**preferences)
    driver.app.last_folder = Path.cwd()
    driver.drop(Path(path).absolute())
    driver.click("note-card")
    if driver.screen == "CardScreen":
        driver.click("Column", "Name")
        driver.app.screen.buffers["address"].insert(address)
    return driver


def labels(driver):
    return [entry.label for entry in driver.app.screen.job.entries]


@pytest.mark.parametrize("preferences", [{}, {"scale": 1.5}])
def test_each_doubtful_row_is_settled_before_anything_is_written(drive, preferences):
    Path("guests.csv").write_text(ADDRESSED)
    driver = merging(drive, "guests.csv", "{name}\n{street}\n{town}", **preferences)
    driver.click("Write all 4")
    assert [(own.row, own.level) for own in driver.app.screen.proof.findings] == [
        (3, "doubt"),
        (4, "fault"),
        (5, "note"),
    ]
    assert not {"Write 4", "Write row 4"} & set(driver.keys) and not jobs.kept_jobs() and driver.overlaps() == []
    driver.click("Write row 3", "Leave out row 4", "Leave out row 5", "Write 2")
    assert labels(driver) == ["Ann", "Bob"] and driver.overlaps() == []
    driver.click("Back")
    assert driver.screen == "CardScreen"


def test_a_mended_list_is_read_again_and_a_text_that_does_not_fit_is_named(drive):
    Path("guests.csv").write_text(ADDRESSED)
    driver = merging(drive, "guests.csv")
    driver.click("Write all 4")
    Path("guests.csv").write_text("Name\nAnn\n" + "Long " * 900)
    driver.click("Read the list again")
    assert "does not fit" in driver.app.screen.proof.stops[0].text
    driver.click("Leave out all in doubt", "Write 1")
    assert labels(driver) == ["Ann"]


def test_the_person_chooses_a_reading_once(drive):
    Path("guests").write_bytes("Name;Gift\nMichał Wałęsa;lamp\nAnn;rug\n".encode("cp1250"))
    driver = merging(drive, "guests")
    assert driver.screen == "ReadingsScreen" and driver.overlaps() == []
    driver.click("Michał, Wałęsa", "Column", "Name", "Write all 2")
    assert labels(driver) == ["Michał Wałęsa", "Ann"]


def test_the_person_chooses_a_sheet(drive):
    book = openpyxl.Workbook()
    for sheet, guest in ((book.active, "Ann"), (book.create_sheet("Groom"), "Zed")):
        sheet.append(["Name"])
        sheet.append([guest])
    book.save("guests.xlsx")
    driver = merging(drive, "guests.xlsx")
    driver.click("Groom", "Column", "Name", "Write all 1")
    assert labels(driver) == ["Zed"]


def test_the_contact_sheet_leads_to_a_card_and_can_be_saved(drive):
    Path("guests.csv").write_text("Name\nAnn\nBobby\nMaximilian Featherstonehaugh\n")
    driver = merging(drive, "guests.csv")
    driver.click("Write all 3", "Look over them all")
    assert next(key for key in driver.keys if key.startswith("Row")) == "Row 4" and driver.overlaps() == []
    driver.click("Save a contact sheet", "Save here", "Row 4")
    assert driver.app.screen.entry.row == 4
    assert "Row 4: Maximilian" in PdfReader(next(Path().glob("Proof*.pdf"))).pages[0].extract_text()
