from pathlib import Path

from inkpad import AddressBook, Bank, Hand
from inkpad.workflows.banking.tasks import SITTING_S


def test_a_sitting_leads_from_thing_to_thing_then_to_the_backup_and_its_sheet(drive, mine, spooler):
    AddressBook().add("Rosa Hill", "1 Elm Road", "Rosa")
    Bank(mine).skip("Small letters", "My name", "Capitals", "Digits", "Signs", "Doodles", "I love you", "With love")
    Bank(mine).skip("Happy birthday", "Thank you", "Thinking of you")
    driver = drive()
    driver.click("My handwriting", "Complete my bank", "Write for five minutes")
    driver.write("Love, Gran")
    driver.click("Save this", "Done", "From my address book", "Everyone (1)")
    driver.type(", Thomas")
    driver.click("Done")
    assert driver.app.screen.bank.tasks[0].prompt == "Rosa Thomas"
    driver.write("Rosa Thomas")
    driver.app.screen.began -= SITTING_S
    driver.click("Save this")
    assert driver.app.screen.title == "That was five minutes"
    driver.click("Go on", "Skip for good")
    assert "Your bank is complete" in driver.app.screen.text
    driver.click("Make a backup", "Save here", "Print the sheet", "Print it")

    [backup] = Path("Documents").glob("*.hand")
    assert backup.name in spooler.texts()[0]
    restored = Hand.import_file(backup, "restored")
    assert (restored.samples[-1].text, [own.text for own in restored.phrases]) == ("Rosa Thomas", ["My sign-off"])
    driver.click("Back")
    assert driver.app.screen.bank.is_backed_up and "Write for five minutes" not in driver.keys
