"""`inkpad font`."""

from pathlib import Path

import click

from inkpad.cli import options
from inkpad.errors import FileError
from inkpad.hand.hand import Hand
from inkpad.storage import files
from inkpad.workflows.cards.scribe import Scribe
from inkpad.workflows.fonts import make_font

SUFFIXES = (".ttf", ".otf")


@click.command(context_settings={"show_default": True})
@click.option("-o", "--output", type=Path, help="A .ttf or .otf file. [default: HAND.ttf]")
@click.option("--name", "family", help="What font menus call it. [default: inkpad HAND]")
@click.option("--phrases", is_flag=True, help="Include kept signatures and phrases, typed as [[name]].")
@options.hand
@options.pen
@options.force
def font(
    output: Path | None,
    family: str | None,
    phrases: bool,
    name: str | None,
    neatness: float,
    seed: int | None,
    pen: str | None,
    force: bool,
) -> None:
    """Make an OpenType font of a hand."""
    scribe = Scribe(Hand.load(name), neatness, options.given({"pen": pen}))
    output = output or Path(f"{scribe.hand.name}.ttf")
    if output.suffix.lower() not in SUFFIXES:
        raise FileError(f"a font's name must end with {' or '.join(SUFFIXES)}, not {output}")
    files.save_file(output, make_font(scribe, family, phrases=phrases, seed=seed), overwrite=force)
    click.echo(f"Wrote {output}. Open it to install it, and turn on contextual alternates where you type.")
