"""`inkpad bin`."""

import click

from inkpad.cli.reports import count
from inkpad.workflows.keeping.bin import Bin

_yes = click.option("--yes", is_flag=True, help="Do not ask first.")


@click.group(invoke_without_command=True)
@click.pass_context
def bin(context: click.Context) -> None:
    """Put back, or erase for good, what has been deleted."""
    if context.invoked_subcommand is None:
        context.invoke(list_items)


@bin.command("list")
def list_items() -> None:
    """List what is in the bin, the latest first."""
    items = enumerate(Bin().items(), 1)
    rows = [f"{number:3}  {item.when:%Y-%m-%d %H:%M}  {item.kind:<7}  {item.title}" for number, item in items]
    click.echo("\n".join(rows) or "The bin is empty.")


@bin.command()
@click.argument("item")
def restore(item: str) -> None:
    """Put back an ITEM, given by its name or its number in the list."""
    found = Bin().find(item)
    click.echo(f"Put back the {found.kind} {Bin().restore(found)}.")


@bin.command()
@click.argument("item")
@_yes
def erase(item: str, yes: bool) -> None:
    """Erase an ITEM for good."""
    found = Bin().find(item)
    if not yes:
        click.confirm(f"Erase the {found.kind} {found.title} for good?", abort=True)
    Bin().erase(found)
    click.echo(f"Erased the {found.kind} {found.title}.")


@bin.command()
@_yes
def empty(yes: bool) -> None:
    """Erase everything in the bin for good."""
    if (items := Bin().items()) and not yes:
        click.confirm(f"Erase {count(len(items), 'item')} for good?", abort=True)
    Bin().empty()
    click.echo(f"Erased {count(len(items), 'item')}.")
