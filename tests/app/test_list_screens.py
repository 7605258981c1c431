import zipfile
from pathlib import Path

import openpyxl
import pygame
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


def test_a_garbled_name_is_respelt_at_a_press(drive):
    Path("guests.csv").write_text("Name\nJosÃ©\n", "utf-8")
    driver = merging(drive, "guests.csv")
    driver.click("Write all 1", "Respell row 2", "Write 1")
    assert labels(driver) == ["José"]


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


def paste(driver, text):
    pygame.scrap.put_text(text)
    driver.key("v", mod=pygame.KMOD_CTRL)


def test_pasted_words_stay_in_the_editor_and_the_strange_character_is_explained(drive):
    driver = drive()
    driver.click("Write a letter")
    paste(driver, "Thanks for coming 😊 🦊\u202c!")
    editor = driver.app.screen.editor
    assert (editor.text, editor.unwritable) == ("Thanks for coming 😊 🦊!", "🦊") and driver.overlaps() == []
    driver.click("Print")
    assert driver.screen == "EditorScreen" and "FOX FACE" in driver.notice
    driver.click("Back", "My writing")
    driver.click(next(key for key in driver.keys if "Thanks" in key))
    editor = driver.app.screen.editor
    driver.click("Leave it out")
    assert editor.document().sheets[0].lines[0].text == "Thanks for coming 😊!"
    driver.click("Undo")
    assert editor.unwritable == "🦊"


def test_a_pasted_character_can_be_taught_on_the_spot(drive, mine):
    driver = drive()
    driver.click("Write a letter")
    paste(driver, "Hello 🦊")
    editor = driver.app.screen.editor
    driver.click("Teach it")
    driver.write("&")
    driver.click("Keep this one", "Done")
    assert editor.document().sheets[0].lines[0].text == "Hello 🦊"


def test_a_cards_preview_keeps_the_words_round_a_strange_character(drive):
    driver = drive()
    driver.click("Write a card", "note-card")
    paste(driver, "Thanks for coming 🦊")
    screen = driver.app.screen
    assert [line.text for line in screen.cards[False].blocks["message"][0].lines] == ["Thanks for coming"]
    driver.click("Save")
    assert "FOX FACE" in driver.notice and driver.overlaps() == []
    driver.click("Leave it out", "Save")
    assert driver.screen == "Question" and screen.texts["message"] == "Thanks for coming"


def test_a_dropped_file_is_known_by_its_content(drive):
    driver = drive()
    Path("letter.jpg").write_text(r"{\rtf1\ansi Dear Zo\'eb}")
    driver.drop(Path("letter.jpg").absolute())
    assert driver.app.screen.editor.text == "Dear Zoë"
    Path("more.txt").write_bytes(" and Michał".encode("cp1250"))
    driver.drop(Path("more.txt").absolute())
    driver.click("Michał")
    assert driver.app.screen.editor.text == "Dear Zoë and Michał"
    with zipfile.ZipFile("list.csv", "w") as archive:
        archive.writestr("Index/Document.iwa", "")
    driver.drop(Path("list.csv").absolute())
    assert "Numbers" in driver.notice and "Export To" in driver.notice
