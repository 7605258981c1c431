"""`inkpad phrases`."""

from pathlib import Path

import click

from inkpad.hand.hand import Hand
from inkpad.ink.reading import read_samples
from inkpad.text.mentions import mention


@click.group()
def phrases() -> None:
    """Keep signatures and favourite phrases just as they were written."""


@phrases.command("list")
@click.argument("name")
def list_phrases(name: str) -> None:
    """List a hand's phrases as they are typed in a text."""
    for phrase in Hand.load(name).phrases:
        click.echo(mention(phrase.text))


@phrases.command()
@click.argument("name")
@click.argument("file", type=Path)
@click.argument("text")
def keep(name: str, file: Path, text: str) -> None:
    """Keep the ink in FILE as the phrase TEXT of the hand NAME."""
    [sample] = read_samples(file, text)
    kept = Hand.load(name).keep_phrase(sample).phrases[-1]
    click.echo(f"Kept it. Type {mention(kept.text)} in a text to place it.")


@phrases.command()
@click.argument("name")
@click.argument("text")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def forget(name: str, text: str, yes: bool) -> None:
    """Move a phrase to the bin."""
    hand = Hand.load(name)
    if not yes:
        click.confirm(f"Delete {text!r} from {hand.name}?", abort=True)
    hand.forget_phrase(text)
    click.echo(f"Deleted {text!r}. `inkpad bin` can put it back, or erase it for good.")
