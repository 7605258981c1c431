"""`inkpad teach`."""

from pathlib import Path

import click

from inkpad.cli.reports import count
from inkpad.errors import InkError
from inkpad.hand import teaching
from inkpad.hand.hand import Hand
from inkpad.ink.reading import read_samples
from inkpad.text.spelling import describe, visible


@click.command()
@click.argument("name")
@click.argument("character")
@click.argument("files", nargs=-1, type=Path)
@click.option("--from", "teachers", multiple=True, metavar="HAND", help="Learn it from a hand that has it; repeatable.")
def teach(name: str, character: str, files: tuple[Path, ...], teachers: tuple[str, ...]) -> None:
    """Teach a hand a new character from 1 to 5 samples in InkML or UNIPEN files, or from other hands.

    A file is one sample, unless it labels several with the character.
    """
    if bool(files) == bool(teachers):
        raise click.UsageError("give either ink files or --from")
    hand, character = Hand.load(name), teaching.check_character(character)
    if teachers:
        teaching.borrow(hand, character, [Hand.load(teacher) for teacher in teachers])
        click.echo(f"Taught {hand.name} {describe(character)} from {count(len(teachers), 'hand')}.")
        return
    samples = []
    for file in files:
        if not (own := [sample for sample in read_samples(file) if visible(sample.text).strip() in ("", character)]):
            raise InkError(f"{file} is labelled as other text than {describe(character)}")
        samples += own
    teaching.teach(hand, character, samples)
    click.echo(f"Taught {hand.name} {describe(character)} from {count(len(samples), 'sample')}.")
