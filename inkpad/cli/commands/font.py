"""`inkpad font`."""

from pathlib import Path
from typing import Any

import click

from inkpad.cli import options
from inkpad.hand.hand import Hand
from inkpad.workflows.fonts import save_font


@click.command(context_settings={"show_default": True})
@click.option("-o", "--output", type=Path, help="A .ttf or .otf file. [default: HAND.ttf]")
@click.option("--name", "family", help="What font menus call it. [default: inkpad HAND]")
@click.option("--phrases", is_flag=True, help="Include kept signatures and phrases, typed as [[name]].")
@options.hand
@options.pen
@options.force
def font(output: Path | None, name: str | None, force: bool, **choices: Any) -> None:
    """Make an OpenType font of a hand."""
    hand = Hand.load(name)
    save_font(hand, output := output or Path(f"{hand.name}.ttf"), overwrite=force, **choices)
    click.echo(f"Wrote {output}. Open it to install it, and turn on contextual alternates where you type.")
