"""`inkpad teach`."""

from pathlib import Path

import click

from inkpad.cli.reports import count
from inkpad.hand import teaching
from inkpad.hand.hand import Hand
from inkpad.text.spelling import describe


@click.command()
@click.argument("name")
@click.argument("character")
@click.argument("files", nargs=-1, type=Path)
@click.option("--from", "teachers", multiple=True, metavar="HAND", help="Learn it from a hand that has it; repeatable.")
def teach(name: str, character: str, files: tuple[Path, ...], teachers: tuple[str, ...]) -> None:
    """Teach a hand a new character from 1 to 5 samples in ink files or pictures, or from other hands.

    A file is one sample, unless it labels several with the character.
    """
    if bool(files) == bool(teachers):
        raise click.UsageError("give either files or --from")
    hand, character = Hand.load(name), teaching.check_character(character)
    if teachers:
        teaching.borrow(hand, character, [Hand.load(teacher) for teacher in teachers])
        click.echo(f"Taught {hand.name} {describe(character)} from {count(len(teachers), 'hand')}.")
        return
    taught = len(teaching.teach(hand, character, files).sessions[-1].samples)
    click.echo(f"Taught {hand.name} {describe(character)} from {count(taught, 'sample')}.")
