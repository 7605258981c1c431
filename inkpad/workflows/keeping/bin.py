"""The bin, as its owner sees it."""

from dataclasses import dataclass
from datetime import datetime

from inkpad.errors import FileError, NoSuchHandError
from inkpad.hand import record
from inkpad.hand.hand import Hand
from inkpad.hand.record import PHRASES
from inkpad.hand.store import Store, free_name
from inkpad.ink.ink import Sample
from inkpad.storage import files
from inkpad.storage.wastebin import ORIGINALS, Binned
from inkpad.workflows.addresses.book import BIN_KIND, AddressBook, binned_contact
from inkpad.workflows.cards import typed_cards
from inkpad.workflows.editor import drafts
from inkpad.workflows.filling import kept
from inkpad.workflows.keeping.kinds import KINDS, kind_by_name


@dataclass(frozen=True)
class Deleted:
    kind: str  # hand, phrase, draft, card, job or address; or "damaged hand" and so on, for what a rescue replaced.
    title: str
    when: datetime
    binned: Binned


class Bin:
    """What has been deleted. It stays, for its owner alone, until it is put back or erased."""

    def __init__(self, store: Store | None = None) -> None:
        self._store = store or Store()

    def items(self) -> list[Deleted]:
        """The latest first."""
        return [Deleted(*_described(binned), binned.deleted, binned) for binned in self._store.bin.items()]

    def find(self, wanted: str | int) -> Deleted:
        """The latest with that title, or the one at that place among `items`, from 1."""
        items = self.items()
        titled = [item for item in items if item.title.casefold() == str(wanted).casefold()]
        numbered = [item for number, item in enumerate(items, 1) if str(number) == str(wanted)]
        if not titled + numbered:
            raise FileError(f"the bin holds nothing called {wanted!r}")
        return (numbered + titled)[0]

    def restore(self, item: Deleted) -> str:
        """Put it back, and return its title. It replaces nothing, so a hand may come back under another name."""
        store, path = self._store, item.binned.path
        if item.binned.kind == PHRASES:
            if not store.find(path.stem):
                raise NoSuchHandError(f"this phrase belongs to {path.stem!r}, so that hand must be put back first")
            Hand.load(path.stem, store=store).keep_phrase(_phrase(item.binned))
            item.binned.erase()
            return item.title
        if item.binned.kind == BIN_KIND:
            AddressBook(store.home).put_back(item.binned)
            return item.title
        folder = store.home / KINDS[kind := kind_by_name(path)].folder
        with files.locked(folder, f"a {kind}"):
            if kind != "hand":
                item.binned.move_to(files.unused(folder / path.name))
                return item.title
            item.binned.move_to(store.path(name := free_name(store, path.stem) if store.find(path.stem) else path.stem))
            return name

    def erase(self, item: Deleted) -> None:
        """For good. A hand's deleted phrases and damaged originals go with it."""
        name = item.binned.path.stem
        parts = self._store.binned_parts(name) if item.kind == "hand" and not self._store.find(name) else []
        with self._store.forgetting():
            for binned in (*parts, item.binned):
                binned.erase()

    def empty(self) -> None:
        """Erase everything in it for good."""
        with self._store.forgetting():
            files.erase(self._store.bin.folder)


def _phrase(binned: Binned) -> Sample:
    return record.unpack(files.read_bytes(binned.path, record.MOST_BYTES), "the phrase", None).phrases[0]


def _described(binned: Binned) -> tuple[str, str]:
    if binned.kind == PHRASES:
        return "phrase", drafts.title_or_fault(lambda _: _phrase(binned).text, binned.path)
    if binned.kind == BIN_KIND:
        return "address", drafts.title_or_fault(lambda _: binned_contact(binned).name, binned.path)
    kind = kind_by_name(binned.path)
    if binned.kind == ORIGINALS:
        return f"damaged {kind}", binned.path.stem
    title = {"draft": drafts.title, "card": typed_cards.title, "form": kept.title}.get(kind)
    return kind, drafts.title_or_fault(title, binned.path) if title else binned.path.stem
