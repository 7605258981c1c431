"""`inkpad hands`."""

import sys
from pathlib import Path

import click

from inkpad.cli import options
from inkpad.cli.advice import explain
from inkpad.cli.reports import count, coverage
from inkpad.errors import HandError, InkpadError
from inkpad.hand.hand import Hand
from inkpad.hand.store import SUFFIX, Store
from inkpad.hand.traits import traits
from inkpad.storage.files import refuse_to_replace, unused
from inkpad.text.mentions import mention


@click.group(invoke_without_command=True)
@click.pass_context
def hands(context: click.Context) -> None:
    """List and manage hands."""
    if context.invoked_subcommand is None:
        context.invoke(list_hands)


@hands.command("list")
def list_hands() -> None:
    """List your hands, then the demo hands."""
    store = Store()
    names = store.names() + store.demo_names()
    for name in names:
        try:
            record = store.read(name, None)
        except InkpadError as error:
            summary = explain(error)
        else:
            letters = sum(session.letters for session in record.sessions if not session.excluded)
            own = [count(letters, "letter"), count(len(record.sessions), "session")] * bool(record.sessions)
            summary = ", ".join(["shared letters"] * bool(record.letters) + own + ["frozen"] * record.frozen)
        click.echo(f"{name:<{max(map(len, names))}}  {summary}")


@hands.command()
@click.argument("name")
@click.option("-o", "--output", type=Path, help="Where to save the specimen. [default: NAME-specimen.png]")
@options.force
def show(name: str, output: Path | None, force: bool) -> None:
    """Describe a hand, and save a picture of every character in it."""
    hand = Hand.load(name)
    click.echo(f"{hand.name}{' (frozen)' * hand.frozen}")
    for number, session in enumerate(hand.sessions, 1):
        size = f"{count(len(session.samples), 'sample')}, {count(session.letters, 'letter')}"
        click.echo(f"Session {number}: {session.date:%Y-%m-%d %H:%M}, {size}{', excluded' * session.excluded}")
    for trait, value in traits(hand).items():
        click.echo(f"{trait}: {value}")
    click.echo(coverage(hand))
    if hand.phrases:
        click.echo(f"Phrases: {' '.join(mention(phrase.text) for phrase in hand.phrases)}")
    usual = Path(f"{hand.name}-specimen.png")
    [saved] = hand.specimen().save(output or (usual if force else unused(usual)), overwrite=force)
    click.echo(f"Specimen: {saved}")


@hands.command()
@click.argument("name")
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    """Give a hand a new name."""
    click.echo(f"Renamed {name} to {Hand.load(name).rename(new_name).name}.")


@hands.command()
@click.argument("name")
@click.argument("file", required=False, type=Path)
@click.option("--phrases", is_flag=True, help="Include its kept signatures and phrases.")
@click.option("--preview", type=Path, help="Draw every shape in it to this picture or PDF, and save no hand.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@options.force
def export(name: str, file: Path | None, phrases: bool, preview: Path | None, yes: bool, force: bool) -> None:
    """Save a hand's letter shapes and habits for someone else, as NAME.hand unless you name the file.

    It holds nothing that was said. To keep or move a whole hand, use `backup`.
    """
    hand = Hand.load(name)
    shared, file = hand.shared(phrases=phrases), file or Path(f"{hand.name}{SUFFIX}")
    refuse_to_replace(preview or file, force)
    click.echo("\n  ".join(["The shared hand holds:", *shared.contents]))
    left_out = f", nor {count(len(hand.phrases), 'kept phrase')}" * (bool(hand.phrases) and not phrases)
    click.echo(f"It has none of the lines that were written, no pictures or dates{left_out}.")
    if preview:
        return click.echo(f"Drew every shape in {shared.sheet().save(preview, overwrite=force)[0]}.")
    if sys.stdin.isatty() and not yes:
        click.confirm(f"Save it as {file}?", default=True, abort=True)
    shared.save(file, overwrite=force)
    click.echo(f"Saved {file}. Anyone who has it can write in this hand.")
    click.echo("It is no backup: `inkpad hands backup` saves everything.")


@hands.command()
@click.argument("name")
@click.argument("folder", type=Path)
def backup(name: str, folder: Path) -> None:
    """Save the whole hand in a folder under today's date, and check the copy."""
    store = Store()
    click.echo(f"Saved and checked {store.back_up(name, folder)}. It holds every word, so keep it private.")
    try:
        store.read(store.require(name), None)
    except HandError as error:
        click.echo(f"It is a copy of the file just as it is: {explain(error)}.", err=True)


@hands.command("import")
@click.argument("file", type=Path)
@click.option("--name", help="What to call it. [default: the file's name]")
def import_hand(file: Path, name: str | None) -> None:
    """Add a hand from a backup or a shared file."""
    click.echo(f"Imported {Hand.import_file(file, name).name}.")


@hands.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@click.option("--for-good", is_flag=True, help="Erase it, and do not keep it in the bin.")
def delete(name: str, yes: bool, for_good: bool) -> None:
    """Move a hand to the bin."""
    name = Store().require(name)
    if not yes:
        click.confirm(f"Erase {name} and all its ink for good?" if for_good else f"Delete {name}?", abort=True)
    Hand.delete(name, for_good=for_good)
    click.echo(
        f"Erased {name}." if for_good else f"Deleted {name}. `inkpad bin` can put it back, or erase it for good."
    )


@hands.command()
@click.argument("name")
@click.argument("session", type=int)
def exclude(name: str, session: int) -> None:
    """Stop learning from a session. Its ink is kept."""
    click.echo(f"Excluded session {session} of {Hand.load(name).exclude(session).name}.")


@hands.command()
@click.argument("name")
@click.argument("session", type=int)
def restore(name: str, session: int) -> None:
    """Learn from an excluded session again."""
    click.echo(f"Restored session {session} of {Hand.load(name).restore(session).name}.")


@hands.command()
@click.argument("name")
def freeze(name: str) -> None:
    """Keep a hand just as it is: no new ink, no changed sessions, no deleting."""
    click.echo(f"Froze {Hand.load(name).freeze().name}.")


@hands.command()
@click.argument("name")
def unfreeze(name: str) -> None:
    """Allow changes to a frozen hand again."""
    click.echo(f"Unfroze {Hand.load(name).unfreeze().name}.")


@hands.command()
@click.argument("name")
@click.argument("choice", type=click.Choice(["keep", "remove"], case_sensitive=False))
def tremor(name: str, choice: str) -> None:
    """Keep the ink's tremor in the writing, or take it out (the default). The ink itself is never changed."""
    hand = Hand.load(name).keep_tremor(choice == "keep")
    click.echo(f"Tremor: {traits(hand).get('Tremor', 'none was found')}")
