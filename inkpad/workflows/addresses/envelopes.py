"""Puts addresses from the book on envelopes, or on a card that has a place for one."""

from typing import Any

from inkpad.document import Document
from inkpad.hand.hand import Hand
from inkpad.page.templates import Template, envelope_for, load_template
from inkpad.workflows.addresses.book import AddressBook, Contact, require_checked, row_of
from inkpad.workflows.cards.making import make_card
from inkpad.workflows.merge import fields
from inkpad.workflows.merge.plans import SENDER

LABEL = "{name}\n{address}"


def has_address_box(template: Template) -> bool:
    """Whether it is an envelope or a postcard."""
    return any(box.name.casefold() == fields.ADDRESS for box in template.boxes)


def addressed_part(template: Template) -> Template:
    """The card itself if it has a place for the address, or else its envelope."""
    return template if has_address_box(template) else envelope_for(template)


def address_fields(template: Template) -> dict[str, str]:
    """What a merge from the book writes, by box."""
    texts = {fields.ADDRESS: LABEL, SENDER: AddressBook().sender.replace("{", "{{").replace("}", "}}")}
    boxes = (box.name for box in addressed_part(template).boxes)
    return {name: text for name in boxes if (text := texts.get(name.casefold()))}


def address_texts(template: Template, to: Contact) -> dict[str, str]:
    """Their address and the return address, by box."""
    row = row_of(require_checked(to))
    return {box: fields.filled(text, row, box) for box, text in address_fields(template).items()}


def make_envelope(hand: Hand, template: Template | str, to: Contact, **settings: Any) -> Document:
    """An envelope of that template, or the smallest that holds that card. `settings` are as for `make_card`."""
    template = load_template(template) if isinstance(template, str) else template
    return make_card(hand, addressed_part(template), address_texts(template, to), **settings)
