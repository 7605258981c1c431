"""`inkpad card`."""

from pathlib import Path
from typing import Any

import click

from inkpad.cli import options
from inkpad.cli.reports import count
from inkpad.export import format_for
from inkpad.hand.hand import Hand
from inkpad.page.templates import Template
from inkpad.render.finish import Finish
from inkpad.workflows.cards.scribe import MOST_COPIES, Scribe, require_writing


@click.command(context_settings={"show_default": True})
@click.argument("text", required=False)
@click.option("-o", "--output", type=Path, required=True, help=options.FORMATS)
@options.template
@options.texts
@click.option("--copies", default=1, type=click.IntRange(1, MOST_COPIES), help="Each is written afresh.")
@click.option("--faces", is_flag=True, help="Save each panel upright at its own size, not laid out for printing.")
@options.hand
@options.ink
@options.finish
@options.force
def card(
    text: str | None,
    source: Path | None,
    boxes: tuple[str, ...],
    output: Path,
    template: Template,
    copies: int,
    faces: bool,
    name: str | None,
    neatness: float,
    seed: int | None,
    finish: Finish,
    force: bool,
    **ink: Any,
) -> None:
    """Write TEXT in a card, letter, envelope or form. `inkpad templates` lists them."""
    format_for(output, finish)
    scribe, texts = (
        Scribe(Hand.load(name), neatness, options.given(ink)),
        options.read_texts(template, text, source, boxes),
    )
    first = require_writing(scribe.fill(template, texts, seed))
    others = [scribe.fill(template, texts, first.seed + copy) for copy in range(1, copies)]
    document = (first.faces if faces else first.document)(*others)
    where = options.span(document.save(output, overwrite=force, **vars(finish)))
    click.echo(f"Wrote {where}: {count(len(document.sheets), 'page')} in {scribe.hand.name}, seed {first.seed}.")
