"""`inkpad dataset`."""

from pathlib import Path

import click

from inkpad.cli.reports import count, progress_bar
from inkpad.cli.user_files import encoding_option, read_text
from inkpad.hand.hand import Hand
from inkpad.workflows.datasets import write_dataset


@click.command()
@click.argument("folder", type=Path)
@click.option("--lines", default=1000, show_default=True, help="How many lines to write.")
@click.option("-i", "--input", "source", type=Path, help="A text to take the lines from. [default: English words]")
@encoding_option
@click.option("--hand", "names", multiple=True, help="A hand to blend; repeatable. [default: the demo hands]")
@click.option("--seed", type=int, help="The same seed gives the same lines.")
def dataset(folder: Path, lines: int, source: Path | None, names: tuple[str, ...], seed: int | None) -> None:
    """Write labelled lines as pictures and InkML, for training a recogniser.

    Hugging Face's `datasets` opens FOLDER as an imagefolder. Nobody's own hand is used unless it is named.
    """
    text, hands = read_text(source) if source else None, [Hand.load(name) for name in names]
    with progress_bar("Writing") as progress:
        made = write_dataset(folder, lines, text=text, hands=hands, seed=seed, progress=progress)
    splits = ", ".join(f"{number:,} {split}" for split, number in made.lines.items())
    click.echo(
        f"Wrote {count(lines, 'line')} by {count(made.writers, 'writer')} to {folder} ({splits}; seed {made.seed})."
    )
