"""`inkpad bank`."""

import shlex
from pathlib import Path

import click

from inkpad.cli.options import with_new_lines
from inkpad.cli.reports import count
from inkpad.hand.hand import Hand
from inkpad.workflows.addresses.book import AddressBook
from inkpad.workflows.banking.bank import Bank, listed
from inkpad.workflows.banking.family_sheet import save_family_sheet
from inkpad.workflows.banking.tasks import Task

TASKS_SHOWN = 5


@click.command()
@click.argument("name", required=False)
@click.option("--language", multiple=True, help="A language that you write in, such as French or fr. Give it for each.")
@click.option("--family", multiple=True, metavar="NAME", help="Add a name that you want to have written yourself.")
@click.option("--person", multiple=True, metavar="WHO", help="Likewise, someone in the address book.")
@click.option("--skip", multiple=True, metavar="THING", help="Never ask for this thing, or this whole row.")
@click.option("--unskip", is_flag=True, help="Ask again for all that was skipped.")
@click.option("--backup", type=Path, metavar="FOLDER", help="Save a checked backup there, and a sheet for the family.")
@click.option("--message", help="Your own words for the top of that sheet.")
def bank(
    name: str | None,
    language: tuple[str, ...],
    family: tuple[str, ...],
    person: tuple[str, ...],
    skip: tuple[str, ...],
    unskip: bool,
    backup: Path | None,
    message: str | None,
) -> None:
    """Show what the hand NAME still lacks, the most valuable first. Your choices are remembered."""
    if message and not backup:
        raise click.UsageError("--message goes with --backup")
    own = Bank(Hand.load(name))
    if language:
        own = own.with_languages(language)
    if names := [*family, *(contact.called for contact in map(AddressBook().find, person))]:
        own = own.with_family([*(own.choices.family or ()), *names])
    own = own.unskip() if unskip else own
    own = own.skip(*skip) if skip else own
    own = own.back_up(backup) if backup else own
    _tell(own)
    if backup:
        click.echo(
            f"Print this, and keep it with your papers: {save_family_sheet(own, message and with_new_lines(message))}"
        )


def _tell(own: Bank) -> None:
    unasked = {
        "Accents": "say which languages you write in, with --language" * (own.choices.languages is None),
        "Family names": "add them with --family or --person" * (own.choices.family is None),
    }
    for row in own.checklist:
        total = len(row.banked) + len(row.missing)
        parts = [f"still to write: {listed(row.missing)}"] * bool(row.missing) + [unasked.get(row.topic, "")]
        said = "; ".join(filter(None, [*parts, f"skipped: {listed(row.skipped)}" * bool(row.skipped)]))
        click.echo(f"{row.topic:<14}{f'{len(row.banked)} of {total}' * bool(total):>8}  {said or 'done'}")
    if not (backup := own.choices.backup):
        click.echo(f"{'Backup':<24}none yet; make one with --backup FOLDER")
    else:
        state = "checked" if own.is_backed_up else "out of date or gone; make another with --backup FOLDER"
        click.echo(f"{'Backup':<24}{backup.path}, {state}")
        if backup.same_disk:
            click.echo(f"{'':<24}It is on the same disk as the hand. Copy it to a stick too.")
    if not own.tasks:
        return click.echo("\nThere is nothing more to write.")
    click.echo(
        f"\nAbout {count(own.sittings, 'sitting')} of five minutes to go. In the app: My handwriting, Complete my bank."
    )
    click.echo("Or begin with these:")
    for task in own.tasks[:TASKS_SHOWN]:
        click.echo(
            f"  {'Copy: ' * (task.way == 'line')}{task.prompt}\n      {shlex.join(_command(own.hand.name, task))}"
        )


def _command(name: str, task: Task) -> list[str]:
    return {
        "line": ["inkpad", "enroll", name, "PHOTO", "--text", task.text],
        "character": ["inkpad", "teach", name, task.text, "PHOTO"],
        "phrase": ["inkpad", "phrases", "keep", name, "INK", task.text],
    }[task.way]
