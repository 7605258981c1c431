import io
import string
from dataclasses import replace
from pathlib import Path

import pytest
from pypdf import PdfReader

from inkpad import Bank, FileError, Hand, InkError, family_sheet
from inkpad.workflows.banking import wording


def missing(bank):
    return {row.topic: row.missing for row in bank.checklist}


def test_each_word_has_the_letter_that_it_stands_for():
    assert all(
        letter in word for letter, word in zip(string.ascii_lowercase, wording.SMALL_LETTERS.split(), strict=True)
    )
    pairs = zip(string.ascii_uppercase, wording.CAPITALS.split(), strict=True)
    assert all(word[0] == letter for letter, words in pairs for word in words.split("/"))


def test_the_tasks_cover_all_that_is_missing_once_and_by_worth(mine):
    bank = Bank(mine).with_languages(wording.LANGUAGES).with_family(["Zoë", "Mary Ann", "Оля"])
    asked = [want for task in bank.tasks for want in task.wants]
    assert sorted(want.key for want in asked) == sorted({want.key for want in bank.missing})
    assert [want.worth for want in asked] == sorted((want.worth for want in asked), reverse=True)
    ways = {want.name: task.way for task in bank.tasks for want in task.wants}
    assert [ways[name] for name in ("é", "ł", "Mary Ann", "Оля")] == ["line", "character", "line", "phrase"]
    for task in bank.tasks:
        if task.way == "line":
            mine.writer().check(task.text)
            assert task.topic == "Accents" or all(want.name in task.text for want in task.wants)


def test_an_accent_is_asked_for_once_and_by_itself_if_it_does_not_come_out(mine, samples):
    bank = Bank(mine).with_languages(["Spanish"])
    assert [task.text for task in bank.tasks if task.topic == "Accents"] == ["mamá niño pingüino"]
    hand = Hand.enroll("mine", replace(samples("hard nino")[0], text="hard niño")).hand
    assert [(task.way, task.text) for task in Bank(hand).tasks if "ñ" in task.text] == [("character", "ñ")]


def test_a_capital_counts_only_once_it_has_begun_a_word(mine, samples):
    hand = Hand.enroll("mine", *samples("A B H M T\nHappy Monday")).hand
    assert set("BH") <= set(hand.seen)
    assert "B" in missing(Bank(hand))["Capitals"] and "H" not in missing(Bank(hand))["Capitals"]


def test_the_wrong_words_change_nothing(mine, samples):
    bank = Bank(mine)
    with pytest.raises(InkError):
        bank.add(next(task for task in bank.tasks if task.topic == "Capitals"), samples("so on")[0])
    assert len(Hand.load("mine").samples) == len(mine.samples)


def test_choices_outlast_a_new_name_and_skips_can_be_undone(mine):
    Bank(mine).with_languages(["de"]).skip("Q", "signature", "heart")
    bank = Bank(mine.rename("Gran"))
    assert missing(bank)["Accents"] == list("äöüß") and "Q" not in missing(bank)["Capitals"]
    assert [row.skipped for row in bank.checklist if row.skipped] == [["Signature"], ["Q"], ["♡"]]
    assert missing(bank.unskip())["Signature"] == ["Signature"]


def test_the_sheet_is_only_for_a_backup_that_has_everything(mine, samples):
    with pytest.raises(FileError, match="backup"):
        family_sheet(Bank(mine))
    (folder := Path("a <b> & c")).mkdir()
    assert Bank(mine).back_up(folder).is_backed_up
    [signed] = samples("Gran")
    hand = mine.keep_phrase(replace(signed, text="Signature")).keep_phrase(replace(signed, text="My sign-off"))
    assert not Bank(hand).is_backed_up
    bank = Bank(hand).back_up(folder)
    [page] = PdfReader(io.BytesIO(family_sheet(bank, "For you all"))).pages
    text, backup = " ".join(page.extract_text().split()), Path(bank.choices.backup.path)
    assert backup.name in text and "a<b>&c" in text.replace(" ", "") and text.endswith("For you all My sign-off")
    assert len(Hand.import_file(backup, "restored").phrases) == 2
    backup.unlink()
    assert not Bank(hand).is_backed_up


def test_the_command_shows_the_checklist_and_makes_the_backup(mine, run):
    said = run("bank", "--language", "Spanish", "--family", "Rosa", "--skip", "Doodles", "--backup", ".").output
    assert "still to write: á é í ó ú ñ ü" in said and "still to write: Rosa" in said and "heart, smiling face" in said
    assert len(list(Path().glob("mine *.hand"))) == len(list(Path().glob("mine *read me.pdf"))) == 1
    assert "Klingon" in run("bank", "--language", "Klingon").stderr and run("bank", "demo-print").exit_code == 1
