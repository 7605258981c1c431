"""`inkpad enroll`."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from inkpad.cli.reports import count, coverage, lacking, progress_bar
from inkpad.cli.user_files import encoding_option, read_text
from inkpad.errors import HandError
from inkpad.hand.hand import Enrolment, Hand
from inkpad.hand.shoebox.piles import Pile
from inkpad.hand.shoebox.sorting import Shoebox, sort_writing
from inkpad.hand.store import check_name
from inkpad.text.mentions import mention

LEAVE_OUT, ALL = "-", "all"


@click.command()
@click.argument("name")
@click.argument("files", nargs=-1, required=True, type=Path)
@click.option("--text", help="What the writing says. Pictures need none, but give a few more letters with it.")
@click.option("--transcript", "transcripts", multiple=True, type=Path, help="A file of that text. May be repeated.")
@click.option(
    "--writer", "writers", multiple=True, metavar="N|all", help="Which writer found is NAME. May be repeated."
)
@click.option("--sign-offs", is_flag=True, help="Keep the sign-offs that are found as phrases, without asking.")
@encoding_option
def enroll(
    name: str,
    files: tuple[Path, ...],
    text: str | None,
    transcripts: tuple[Path, ...],
    writers: tuple[str, ...],
    sign_offs: bool,
) -> None:
    """Learn a hand, or add to it, from pictures, PDFs, pen ink (InkML, UNIPEN, tablets' notes) or folders.

    Ctrl+C stops it, and the same command carries on from there.
    """
    Hand.check_open(name)
    with progress_bar("Reading") as progress:
        box = sort_writing(*files, text=given_text(text, transcripts), progress=progress)
    with box:
        if writers:
            named = {name: _numbered(box, writers)}
        elif sys.stdin.isatty():
            named = _ask_names(box, name)
        else:
            named = {name: _unasked(box, name)}
        for note in box.notes:
            click.echo(note)
        for own_name, piles in named.items():
            _report(done := Hand.enroll(own_name, *piles), any(pile.on_paper for pile in piles))
            _offer_sign_offs(done, sign_offs)


def given_text(text: str | None, transcripts: tuple[Path, ...]) -> str | None:
    if transcripts and text is not None:
        raise click.UsageError("give --text or --transcript, not both")
    return "\n".join(map(read_text, transcripts)) if transcripts else text


def _numbered(box: Shoebox, writers: Sequence[str]) -> list[Pile]:
    choice = click.Choice([*map(str, range(1, len(box.piles) + 1)), ALL])
    wanted = {choice.convert(writer, None, None) for writer in writers}
    return [pile for number, pile in enumerate(box.piles, 1) if wanted & {str(number), ALL}]


def _unasked(box: Shoebox, name: str) -> list[Pile]:
    """Scripts have nobody to ask, so what is not plainly the one person's is left out."""
    piles = Hand.piles_for(name, box)
    if box.piles[1:] and not piles:
        for line in [*box.notes, *(f"Writer {number}: {pile}." for number, pile in enumerate(box.piles, 1))]:
            click.echo(line)
        click.echo(f"Their writing is shown in {box.save_sheet()}")
    box.check_chosen(piles, name)
    for number, pile in enumerate(box.piles, 1):
        if pile not in piles:
            click.echo(
                f"Left out as someone else's: {pile}. If it is {name}'s, add it with --writer {number}.", err=True
            )
    return piles


def _ask_names(box: Shoebox, name: str) -> dict[str, list[Pile]]:
    if (suggested := Hand.piles_for(name, box)) == box.piles:
        return {name: suggested}
    found = f"There seem to be {len(box.piles)} writers." if box.piles[1:] else f"This does not look like {name}'s."
    click.echo(f"{found} The writing is shown in {(sheet := box.save_sheet())}")
    click.launch(str(sheet))
    click.echo(f"Name each, or type {LEAVE_OUT} to leave it out. Those with one name become one hand.")
    named: dict[str, list[Pile]] = {}
    for number, pile in enumerate(box.piles, 1):
        answer = click.prompt(f"{number}. {pile}", name if pile in suggested else LEAVE_OUT, value_proc=_checked)
        if answer != LEAVE_OUT:
            spelt = next((own for own in named if own.casefold() == answer.casefold()), answer)
            named.setdefault(spelt, []).append(pile)
    if not named:
        box.close()
        raise click.ClickException("nothing was enrolled")
    return named


def _checked(answer: str) -> str:
    try:
        if answer.strip() != LEAVE_OUT:
            Hand.check_open(answer := check_name(answer))
    except HandError as error:
        raise click.BadParameter(str(error)) from error
    return answer.strip()


def _report(done: Enrolment, on_paper: bool) -> None:
    for note in done.notes:
        click.echo(note)
    click.echo(f"Added {count(done.added, 'sample')} to {done.hand.name}.")
    if done.already_there:
        click.echo(f"{count(done.already_there, 'sample')} had been enrolled before.")
    if done.relabelled:
        click.echo(f"Corrected the text of {count(done.relabelled, 'sample')} enrolled before.")
    for sample in done.set_aside:
        click.echo(f"Set aside {sample.text[:60]!r}: {sample.reason}.")
    click.echo(coverage(done.hand))
    if on_paper and (wanted := lacking(done.hand)):
        click.echo(wanted)


def _offer_sign_offs(done: Enrolment, keep_all: bool) -> None:
    for phrase in done.sign_offs:
        found = f"Found the sign-off {phrase.text!r}."
        if keep_all or (sys.stdin.isatty() and click.confirm(f"{found} Keep it just as it was written?")):
            done.hand.keep_phrase(phrase)
            click.echo(f"Kept: type {mention(phrase.text)} in any text to place it.")
        elif not sys.stdin.isatty():
            click.echo(f"{found} --sign-offs keeps it as a phrase.")
