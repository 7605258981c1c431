"""`inkpad addresses`."""

from pathlib import Path

import click

from inkpad.cli.options import with_new_lines
from inkpad.cli.user_files import encoding_option, in_chosen_encoding
from inkpad.workflows.addresses.book import AddressBook, Contact

_first_name = click.option("--first-name", help="What a card calls them, for {first name} in a merge.")
_TO_CHECK = "`inkpad addresses change WHO --address ...` mends one; `inkpad addresses confirm WHO` says it is right."


@click.group(invoke_without_command=True)
@click.pass_context
def addresses(context: click.Context) -> None:
    """Keep the address book. WHO is a number from the list, or enough of a name."""
    if context.invoked_subcommand is None:
        context.invoke(list_people)


@addresses.command("list")
def list_people() -> None:
    """List everyone, and your return address."""
    book = AddressBook()
    click.echo("\n".join(map(_row, people := book.people())) or "The address book is empty.")
    if book.sender:
        click.echo(f"Return address: {_one_line(book.sender)}")
    if any(own.doubt for own in people):
        click.echo(_TO_CHECK)


@addresses.command()
@click.argument("name")
@click.argument("lines", nargs=-1, required=True)
@_first_name
def add(name: str, lines: tuple[str, ...], first_name: str | None) -> None:
    """Add NAME, with the LINES of their address."""
    click.echo(_row(AddressBook().add(name, with_new_lines("\n".join(lines)), first_name or "")))


@addresses.command("import")
@click.argument("file", type=Path)
@click.option("--sheet", help="Of a workbook. [default: the first that has names]")
@encoding_option
def import_people(file: Path, sheet: str | None) -> None:
    """Add the people of a vCard, CSV or spreadsheet FILE. Nobody is added twice."""
    done = in_chosen_encoding(lambda encoding: AddressBook().import_file(file, encoding=encoding, sheet=sheet))
    click.echo(f"Added {len(done.added):,}." + f" Already there: {done.already_there:,}." * bool(done.already_there))
    for note in done.left_out:
        click.echo(f"Left out {note}.")
    if doubtful := [own for own in done.added if own.doubt]:
        click.echo("\n".join(["These are not used until you have checked them:", *map(_row, doubtful), _TO_CHECK]))


@addresses.command()
@click.argument("who")
@click.option("--name")
@click.option("--address", help=r"Its lines, with \n between them.")
@_first_name
def change(who: str, name: str | None, address: str | None, first_name: str | None) -> None:
    """Change someone's name or address."""
    if (name, address, first_name) == (None, None, None):
        raise click.UsageError("give --name, --address or --first-name")
    book = AddressBook()
    click.echo(_row(book.change(book.find(who), name, address and with_new_lines(address), first_name)))


@addresses.command()
@click.argument("who", nargs=-1, required=True)
def confirm(who: tuple[str, ...]) -> None:
    """Say that doubtful addresses are right as they are."""
    book = AddressBook()
    for contact in list(map(book.find, who)):
        click.echo(_row(book.change(contact)))


@addresses.command()
@click.argument("who")
def remove(who: str) -> None:
    """Move someone to the bin."""
    book = AddressBook()
    book.remove(contact := book.find(who))
    click.echo(f"Removed {contact.name}. `inkpad bin` can put them back, or erase the address for good.")


@addresses.command()
@click.argument("lines", nargs=-1, required=True)
def sender(lines: tuple[str, ...]) -> None:
    """Set the LINES of your return address, or '' for none."""
    (book := AddressBook()).set_sender(with_new_lines("\n".join(lines)))
    click.echo(f"Return address: {_one_line(book.sender) or 'none'}")


def _one_line(text: str) -> str:
    return ", ".join(text.splitlines())


def _row(contact: Contact) -> str:
    return f"{contact.number:4}  {_one_line(contact.label)}" + f"\n      To check: {contact.doubt}" * bool(
        contact.doubt
    )
