import errno
from pathlib import Path

import pytest
from pypdf import PdfReader

from inkpad import AddressBook, Bin, EncodingError, FileError, Hand, TextError
from inkpad.storage.staging import Stage
from inkpad.text.prediction import Predictor
from inkpad.workflows.own_words import own_names

LIST = """First name,Surname,Street,Town,Postcode,Notes
Siobhan,Keane,12 Mill Lane,Ashford,TN23 1AB,
Bob,Jones,,York,YO1 7HH,
Cy,Young,Flat 2, 9 Elm Road,Hull,HU1 1AA,
Di,Moss,,,,
Ed,Ward,4 Hill Road,Leeds,LS1 4AP,Passed away in May
"""
VCARD = """BEGIN:VCARD
VERSION:3.0
N:Keane;Siobhan;;;
FN:Siobhan Keane
ADR;TYPE=WORK:;;1 Works Road;Hull;;HU1 1AA;
ADR;TYPE=HOME:;;12 Mill Lane;Ashford;;TN23 1AB;
END:VCARD
"""


@pytest.fixture
def book():
    return AddressBook()


def imported(book, text, name="people.csv", encoding="utf-8"):
    Path(name).write_text(text, encoding)
    return book.import_file(name)


def words_of(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def test_an_import_names_what_is_doubtful_and_what_is_left_out(book):
    done = imported(book, LIST)
    doubts = {own.first_name: own.doubt for own in done.added}
    assert done.added[0].label == "Siobhan Keane\n12 Mill Lane\nAshford\nTN23 1AB" and not doubts["Siobhan"]
    assert "'street' is empty" in doubts["Bob"] and "more cells" in doubts["Cy"] and "Passed away" in doubts["Ed"]
    assert done.left_out == ["1 with no address: Di Moss"]


def test_importing_again_undoes_no_mending_and_no_removal(book):
    imported(book, LIST)
    book.change(book.find("bob"), address="3 Oak Road\nYork\nYO1 7HH")
    book.remove(book.find("Ed"))
    before, again = book.people(), imported(book, LIST)
    assert (again.added, again.already_there) == ([], 3) and "Ed Ward, whom you removed" in again.left_out[-1]
    assert imported(book, VCARD, "phone.vcf").already_there == 1 and book.people() == before
    [moved] = imported(book, VCARD.replace("12 Mill", "7 New"), "phone.vcf").added
    assert "another address" in moved.doubt


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ('Name,Address\nAnn Lee,"1 High St, Boston, MA 02134"', "Ann Lee|1 High St|Boston, MA 02134"),
        ('Nom;Prénom;Adresse\nRoy;Luc;"12, rue Haute, 75001 Paris"', "Luc Roy|12, rue Haute|75001 Paris"),
        ("Vorname;Name;Straße;Hausnummer;PLZ;Ort\nJan;Ott;Am Weg;5;10115;Berlin", "Jan Ott|Am Weg 5|10115 Berlin"),
        (
            "Name,Address 1,Address 2,City,State,Zip\nAl Fox,1 Elm St,Apt 4,Troy,NY,12180",
            "Al Fox|1 Elm St|Apt 4|Troy, NY 12180",
        ),
        (
            "Title,First Name,Last Name,E-mail Address,Business Street,Business City,Home Street,Home City\n"
            "Dr,Jo,Day,jo@example.org,1 Works Rd,Hull,2 Home Rd,York",
            "Dr Jo Day|2 Home Rd|York",
        ),
    ],
)
def test_columns_as_people_and_programs_name_them(book, text, label):
    [contact] = imported(book, text).added
    assert (contact.label.replace("\n", "|"), contact.doubt) == (label, "")


def test_a_file_that_cannot_be_taken_adds_nobody(book):
    with pytest.raises(FileError, match="no column for an address"):
        imported(book, "Name,Gift\nAnn,Vase")
    with pytest.raises(EncodingError):
        imported(book, "Name,Street,Town\nAyşe Yılmaz,1 Elm Rd,York", encoding="cp1254")  # noqa: RUF001
    assert book.people() == []
    assert book.import_file("people.csv", encoding="cp1254").added[0].name.startswith("Ayşe")


def test_a_removal_is_undone_from_the_bin(book, run):
    assert run("addresses", "add", "Sam Taylor", "12 Mill Lane", "Ashford").exit_code == 0
    run("addresses", "remove", "sam")
    assert "empty" in run("addresses").output and [item.kind for item in Bin().items()] == ["address"]
    run("bin", "restore", "Sam Taylor")
    assert "Sam Taylor, 12 Mill Lane, Ashford" in run("addresses").output and not Bin().items()


def test_a_name_that_two_people_have_is_not_guessed(book):
    first, second = book.add("Sam Taylor", "1 Elm Road"), book.add("Sam Hill", "2 Oak Road")
    with pytest.raises(TextError, match="could be 2 people"):
        book.find("Sam")
    assert (book.find("taylor"), book.find(second.number), book.add("Sam Taylor", "1 Elm Road")) == (
        first,
        second,
        first,
    )


def test_a_damaged_book_is_not_replaced(book, home):
    book.add("Sam Taylor", "1 Elm Road")
    for path in home.glob("*addresses.json*"):
        path.write_text("{")
    with pytest.raises(FileError, match="damaged"):
        book.add("Sam Hill", "2 Oak Road")
    assert (home / "addresses.json").read_text() == "{" and own_names() == []


def test_a_card_and_a_merge_take_addresses_but_no_doubtful_one(book, run):
    imported(book, LIST)
    run("addresses", "sender", "Gran {at home}", "1 Rose Lane")
    assert run("card", "Hello", "--to", "siobhan", "-o", "card.pdf").exit_code == 0
    envelope = ["Siobhan Keane 12 Mill Lane Ashford TN23 1AB Gran {at home} 1 Rose Lane"]
    assert words_of("card-envelope.pdf") == envelope
    assert "'street' is empty" in run("card", "Hello", "--to", "bob", "-o", "bob.pdf").stderr
    stopped = run("merge", "--everyone", "--text", "Dear {first name}", "-o", "all.pdf")
    assert "--skip 2,3,4" in stopped.stderr and not [*Path().glob("bob*"), *Path().glob("all*")]
    run("merge", "--to", "Keane", "--text", "Dear {first name}", "-o", "all.pdf")
    assert words_of("all.pdf") == ["Dear Siobhan"] and words_of("all-envelopes.pdf") == envelope


def test_with_no_room_for_the_envelope_the_card_is_not_replaced(book, run, monkeypatch):
    def add(stage, name, *rest):
        if "envelope" in name:
            raise OSError(errno.ENOSPC, "No space left on device")
        really_add(stage, name, *rest)

    imported(book, LIST)
    assert "the top half back" in run("card", "Hello", "--to", "siobhan", "-o", "card.pdf").stdout
    really_add = Stage.add
    monkeypatch.setattr(Stage, "add", add)
    assert "No space" in run("card", "Goodbye", "--to", "siobhan", "-o", "card.pdf", "--force").stderr
    assert words_of("card.pdf") == ["Hello"]


def test_a_cards_own_greeting_counts_among_the_made_up_letters(samples, run):
    Hand.enroll("few", *samples("thank you for the happy day"))
    assert "none of its own: T" in run("card", "you", "-t", "thank-you", "-o", "card.pdf").stdout


def test_its_names_are_predicted(book):
    imported(book, LIST)
    assert "Siobhan" not in Predictor().guess("Dear ", 0, 6).words
    predictor = Predictor((), own_names())
    assert "Siobhan" in predictor.guess("Dear ", 0, 6).words and "Siobhan" in predictor.guess("I saw sio", 0, 6).words
