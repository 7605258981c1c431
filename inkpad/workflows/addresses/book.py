"""The people whom cards go to, and the person's own return address."""

import contextlib
import difflib
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from inkpad.errors import DamagedError, DoubtfulAddressError, FileError, NoSuchPersonError, TextError
from inkpad.storage import files
from inkpad.storage.settings import Settings
from inkpad.storage.wastebin import Binned, Wastebin
from inkpad.text.spelling import visible
from inkpad.userfiles.tables import Table, TableRow, column_key
from inkpad.workflows.addresses.importing import Entry, read_entries

BIN_KIND = "addresses"
MOST_PEOPLE, LONGEST_NAME, LONGEST_ADDRESS = 5000, 100, 400
COLUMNS = ("Name", "First name", "Address")


class Contact(msgspec.Struct, frozen=True):
    """Someone in the address book."""

    number: int  # Their row in a merge. No two people ever have the same.
    name: str
    address: str  # The lines below the name.
    first_name: str = ""
    doubt: str = ""  # Why the address is to be checked before it is used.
    imported_as: str = ""  # So that someone who has since been mended is not imported again.

    @property
    def called(self) -> str:
        """Their first name, or else the whole: which part comes first is never guessed."""
        return self.first_name or self.name

    @property
    def label(self) -> str:
        """As it stands on an envelope."""
        return f"{self.name}\n{self.address}"


class Imported(NamedTuple):
    added: list[Contact]  # Those with a `doubt` too.
    already_there: int
    left_out: list[str]  # Who or what, and why.


class _Book(msgspec.Struct, frozen=True):
    version: int = 1
    people: tuple[Contact, ...] = ()
    sender: str = ""
    last_number: int = 0


class AddressBook:
    """Every change is saved at once."""

    def __init__(self, home: files.PathLike | None = None) -> None:
        folder = files.home() if home is None else Path(home)
        self._stored, self._bin = Settings(folder / "addresses.json", _Book), Wastebin(folder)

    def people(self) -> list[Contact]:
        """In order of name."""
        return sorted(self._stored.load().people, key=lambda own: (plain(own.name), own.number))

    @property
    def sender(self) -> str:
        """The return address, or "" for none."""
        return self._stored.load().sender

    def set_sender(self, address: str) -> None:
        self._change(lambda book: replace(book, sender=_tidy(address, LONGEST_ADDRESS)))

    def find(self, who: str | int) -> Contact:
        """By number, by name, or by whole words of a name that only one person has."""
        people, wanted = self.people(), plain(str(who)).split()
        found = [own for own in people if str(own.number) == str(who) or plain(own.name).split() == wanted]
        found = found or [
            own for own in people if wanted and set(wanted) <= set(plain(f"{own.name} {own.first_name}").split())
        ]
        if found[1:]:
            several = "; ".join(f"{own.number} is {', '.join(own.label.splitlines()[:2])}" for own in found[:8])
            raise TextError(f"{who!r} could be {len(found)} people, so give the number: {several}")
        if not found:
            near = difflib.get_close_matches(str(who), [own.name for own in people], 1)
            raise NoSuchPersonError(f"the address book has no {who!r}" + "".join(f" (it has {own!r})" for own in near))
        return found[0]

    def add(self, name: str, address: str, first_name: str = "") -> Contact:
        """Someone who is already there at that address is not added again."""
        new = _checked(Contact(0, name, address, first_name))
        book = self._change(lambda book: book if _key(new) in map(_key, book.people) else _with(book, [new]))
        return next(own for own in book.people if _key(own) == _key(new))

    def change(
        self, contact: Contact, name: str | None = None, address: str | None = None, first_name: str | None = None
    ) -> Contact:
        """With what is given. The address then counts as checked, unless only a name was given."""
        given = {"name": name, "address": address, "first_name": first_name}
        changes = {field: text for field, text in given.items() if text is not None}
        doubt = contact.doubt if changes and address is None else ""
        new = _checked(replace(contact, doubt=doubt, **changes))
        self._change(lambda book: replace(book, people=(*_without(book, contact), new)))
        return new

    def remove(self, contact: Contact) -> None:
        """Move them to the bin."""

        def remove(book: _Book) -> _Book:
            others = _without(book, contact)
            self._bin.keep(BIN_KIND, f"{contact.number}.json", msgspec.json.encode(contact))
            return replace(book, people=others)

        self._change(remove)

    def put_back(self, binned: Binned) -> None:
        contact = binned_contact(binned)
        self._change(lambda book: book if _key(contact) in map(_key, book.people) else _with(book, [contact]))
        binned.erase()

    def import_file(self, path: files.PathLike, *, encoding: str | None = None, sheet: str | None = None) -> Imported:
        """Add the people of a vCard file or a spreadsheet. An `EncodingError` offers the `encoding` to choose."""
        entries, left_out = read_entries(path, encoding, sheet)
        removed, added, known = self._removed(), list[Contact](), list[Entry]()

        def add(book: _Book) -> _Book:
            keys = {key for own in book.people for key in (_key(own), own.imported_as)}
            names, new = {column_key(own.name) for own in book.people}, []
            for entry in entries:
                try:
                    contact = _checked(Contact(0, entry.name, entry.address, entry.first_name, entry.doubt))
                except TextError as error:
                    left_out.append(f"row {entry.row}: {error}")
                    continue
                if (key := _key(contact)) in keys:
                    known.append(entry)
                elif key in removed:
                    left_out.append(f"{contact.name}, whom you removed, and who is in the bin")
                else:
                    namesake = "someone of this name has another address" * (column_key(contact.name) in names)
                    new.append(replace(contact, imported_as=key, doubt=contact.doubt or namesake))
                    keys.add(key)
                    names.add(column_key(contact.name))
            added.extend((grown := _with(book, new)).people[len(book.people) :])
            return grown

        self._change(add)
        return Imported(added, len(known), left_out)

    def table(self, people: Iterable[Contact] | None = None) -> Table:
        """Everyone, or these people, as a guest list for a merge."""
        rows = tuple(map(row_of, self.people() if people is None else people))
        if not rows:
            raise NoSuchPersonError("there is nobody in the address book")
        return Table("the address book", COLUMNS, rows)

    def _removed(self) -> set[str]:
        keys = set[str]()
        for binned in (own for own in self._bin.items() if own.kind == BIN_KIND):
            with contextlib.suppress(FileError):
                keys |= {_key(contact := binned_contact(binned)), contact.imported_as}
        return keys

    def _change(self, change: Callable[[_Book], _Book]) -> _Book:
        self._stored.load(bool)  # A book that cannot be read is not begun afresh unasked.
        return self._stored.change(change)


def row_of(contact: Contact) -> TableRow:
    cells = zip(map(column_key, COLUMNS), (contact.name, contact.called, contact.address), strict=True)
    doubts = {"address": f"is to be checked: {contact.doubt}"} if contact.doubt else {}
    return TableRow(contact.number, dict(cells), doubts=doubts)


def require_checked(contact: Contact) -> Contact:
    if contact.doubt:
        raise DoubtfulAddressError(f"the address of {contact.name} is to be checked: {contact.doubt}")
    return contact


def binned_contact(binned: Binned) -> Contact:
    try:
        return msgspec.json.decode(files.read_bytes(binned.path, files.MEGABYTE), type=Contact)
    except (msgspec.MsgspecError, ValueError) as error:
        raise DamagedError(f"this address is damaged ({error})") from error


def plain(text: str) -> str:
    """Without case, accents or punctuation, to sort and search by."""
    letters = (own for own in unicodedata.normalize("NFKD", text).casefold() if not unicodedata.combining(own))
    return "".join(own if own.isalnum() else " " for own in letters).strip()


def _key(contact: Contact) -> str:
    return column_key(contact.label)


def _tidy(text: str, longest: int) -> str:
    lines = (" ".join(line.split()).strip(" ,") for line in visible(text).splitlines())
    if len(text := "\n".join(filter(None, lines))) > longest:
        raise TextError(f"{text[:30]!r}... is longer than the limit of {longest} characters")
    if not text.replace("\n", "").isprintable():
        raise TextError(f"{text[:30]!r} holds a character that cannot be shown")
    return text


def _checked(contact: Contact) -> Contact:
    name, first_name = (_tidy(" ".join(own.split()), LONGEST_NAME) for own in (contact.name, contact.first_name))
    if not (address := _tidy(contact.address, LONGEST_ADDRESS)) or not name:
        raise TextError("both a name and an address are needed")
    return replace(contact, name=name, address=address, first_name=first_name)


def _with(book: _Book, new: Sequence[Contact]) -> _Book:
    if len(book.people) + len(new) > MOST_PEOPLE:
        raise TextError(f"the address book holds at most {MOST_PEOPLE:,} people")
    numbered = (replace(own, number=number) for number, own in enumerate(new, book.last_number + 1))
    return replace(book, people=(*book.people, *numbered), last_number=book.last_number + len(new))


def _without(book: _Book, contact: Contact) -> tuple[Contact, ...]:
    if len(others := tuple(own for own in book.people if own.number != contact.number)) == len(book.people):
        raise NoSuchPersonError(f"{contact.name} is no longer in the address book")
    return others
