"""`inkpad read`."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from inkpad.workflows import transcribing
from inkpad.workflows.transcribing import PageText, Word

DOUBTFUL = 0.5  # The sureness below which --mark marks a word.


@click.command()
@click.argument("files", nargs=-1, required=True, type=Path)
@click.option("--known", multiple=True, metavar="WORDS", help="Names and other words to expect. May be repeated.")
@click.option("--mark", is_flag=True, help="Put [?] after each word that is more likely wrong than right.")
@click.option("--with-print", is_flag=True, help="Keep the printed lines of a card or a form too.")
@click.option("--json", "as_json", is_flag=True, help="A line of JSON for each page, with how sure each word is.")
def read(files: tuple[Path, ...], known: tuple[str, ...], mark: bool, with_print: bool, as_json: bool) -> None:
    """Print what pictures, PDFs and folders of handwriting say, a line for each written line."""
    headed = len(files) > 1 or files[0].is_dir()

    def shown(word: Word) -> str:
        return word.text + "[?]" * (mark and word.sureness < DOUBTFUL)

    def show(page: PageText) -> None:
        if as_json:
            click.echo(json.dumps(asdict(page)))
            return
        text = "\n".join(" ".join(map(shown, line)) for line in page.lines)
        click.echo(
            f"==> {click.format_filename(page.name)} <==\n{text}\n" if headed or page.name != str(files[0]) else text
        )

    for reason in transcribing.read(*files, known=known, with_print=with_print, each_page=show).passed_over:
        click.echo(f"Passed over: {reason}.", err=True)
