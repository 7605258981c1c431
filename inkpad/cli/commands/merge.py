"""`inkpad merge`."""

from pathlib import Path
from typing import Any

import click

from inkpad.cli import options
from inkpad.cli.commands.job import each_option, report
from inkpad.cli.reports import progress_bar
from inkpad.hand.hand import Hand
from inkpad.page.templates import Template, load_template
from inkpad.render.finish import Finish
from inkpad.workflows.cards.scribe import Scribe
from inkpad.workflows.merge import jobs, merging


@click.command(context_settings={"show_default": True})
@click.argument("guests", type=Path)
@click.option("-o", "--output", type=Path, required=True, help=options.FORMATS)
@click.option("--text", help="The main text, with {column} for a cell, or {column?} for one that may be empty.")
@options.texts
@click.option("--address", help=r"Address an envelope for each, such as '{name}\n{street}\n{town}'.")
@click.option("--envelope", help="Its template. [default: the smallest that fits]")
@each_option
@options.template
@options.hand
@options.ink
@options.finish
@options.force
def merge(
    guests: Path,
    output: Path,
    text: str | None,
    source: Path | None,
    boxes: tuple[str, ...],
    address: str | None,
    envelope: str | None,
    each: bool,
    template: Template,
    name: str | None,
    neatness: float,
    seed: int | None,
    finish: Finish,
    force: bool,
    **ink: Any,
) -> None:
    """Write a card for each row of GUESTS, a CSV or xlsx file."""
    texts = options.read_texts(template, text, source, boxes + (f"address={address}",) * bool(address))
    plan = merging.Plan.of(template, texts, load_template(envelope) if envelope else None)
    scribe = Scribe(Hand.load(name), neatness, options.given(ink))
    with progress_bar("Writing") as progress:
        done = merging.mail_merge(
            guests, plan, output, scribe, seed=seed, finish=finish, each=each, overwrite=force, progress=progress
        )
    report(done)
    click.echo(f"To change or reprint some, give {output.with_suffix(jobs.SUFFIX)} to `inkpad job`.")
