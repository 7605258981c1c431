"""`inkpad card`."""

from pathlib import Path
from typing import Any

import click

from inkpad.cli import options
from inkpad.cli.reports import count, tell_missing
from inkpad.document import Document, save_documents
from inkpad.export import format_for
from inkpad.hand.hand import Hand
from inkpad.page.templates import Template
from inkpad.render.finish import Finish
from inkpad.storage.files import PathLike
from inkpad.workflows.addresses.book import AddressBook
from inkpad.workflows.addresses.envelopes import address_texts, has_address_box, make_envelope
from inkpad.workflows.cards.making import make_card


@click.command(context_settings={"show_default": True})
@click.argument("text", required=False)
@click.option("-o", "--output", type=Path, required=True, help=options.FORMATS)
@options.template
@options.texts
@click.option("--to", metavar="WHO", help="Address it from the address book. A card's envelope is NAME-envelope.")
@click.option("--copies", default=1, help="Each is written afresh.")
@click.option("--faces", is_flag=True, help="Save each panel upright at its own size, not laid out for printing.")
@options.hand
@options.ink
@options.finish
@options.force
def card(
    text: str | None,
    source: Path | None,
    boxes: tuple[str, ...],
    to: str | None,
    output: Path,
    template: Template,
    name: str | None,
    finish: Finish,
    force: bool,
    **settings: Any,
) -> None:
    """Write TEXT in a card, letter, envelope or form. `inkpad templates` lists them."""
    format_for(output, finish)
    hand, texts = Hand.load(name), options.read_texts(template, text, source, boxes)
    contact, settings = AddressBook().find(to) if to is not None else None, options.given(settings)
    address, own_place = address_texts(template, contact) if contact else {}, has_address_box(template)
    made: dict[PathLike, Document] = {}
    made[output] = make_card(hand, template, address | texts if own_place else texts, **settings)
    if contact and not own_place:
        made[output.with_stem(f"{output.stem}-envelope")] = make_envelope(hand, template, contact, **settings)
    for document, paths in zip(made.values(), save_documents(made, overwrite=force, **vars(finish)), strict=True):
        where = options.span(paths)
        click.echo(f"Wrote {where}: {count(len(document.sheets), 'page')} in {hand.name}, seed {document.seed}.")
    if template.design.fold == "quarter" and not settings.get("faces"):
        click.echo("The inside is upside down until it is folded: the top half back, then the left half back.")
    written = {box.name.casefold(): box.text for box in template.boxes} | {n.casefold(): t for n, t in texts.items()}
    tell_missing(hand, " ".join([*written.values(), *address.values()]))
