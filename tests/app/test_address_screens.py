from pathlib import Path

import pytest

from inkpad import AddressBook

LIST = "Name,First name,Street,Town\nAnn Lee,Ann,1 High St,Leeds\nBob Jones,Bob,,York\nCy Young,Cy,3 Elm Rd,Hull\n"


@pytest.fixture
def driver(drive):
    driver = drive()
    driver.click("My writing", "Address book")
    (path := Path("people.csv")).write_text(LIST)
    driver.drop(path)
    assert "Please check Bob Jones" in driver.app.screen.text
    driver.click("Go on", "Back", "Back", "Write a card")
    return driver


def test_a_doubtful_address_is_mended_before_its_envelope_is_printed(driver, spooler):
    driver.click("birthday")
    driver.type("Dear Cy")
    driver.click("Envelope")
    assert driver.keys[:3] == ["Cy Young", "Bob Jones", "Ann Lee"]
    driver.click("Bob Jones")
    assert "'street' is empty" in driver.app.screen.problem
    driver.click("Clear")
    driver.type("Bob Jones\n9 Mill Lane\nYork")
    driver.click("Done", "My return address")
    driver.type("Gran")
    driver.click("Done", "Print envelope", "Print it")
    if "Print it so" in driver.keys:
        driver.click("Print it so")
    assert spooler.texts() == ["Bob Jones 9 Mill Lane York Gran"]
    assert (AddressBook().sender, AddressBook().find("Bob").doubt) == ("Gran", "")


def test_a_postcard_takes_the_address_itself(driver):
    while "postcard" not in driver.keys:
        driver.click("Later")
    driver.click("postcard", "Who to", "Ann Lee")
    assert driver.app.screen.texts["address"] == "Ann Lee\n1 High St\nLeeds"


def test_those_ticked_get_a_card_and_an_envelope(driver):
    driver.click("birthday", "From a list", "My address book", "Cy Young", "Ann Lee", "Those ticked (2)")
    driver.click("Column", "First name", "Write all 2")
    texts = [entry.texts for entry in driver.app.screen.job.entries]
    assert [(next(iter(card.values())), envelope["address"][:7]) for card, envelope in texts] == [
        ("Ann", "Ann Lee"),
        ("Cy", "Cy Youn"),
    ]
