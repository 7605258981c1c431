"""`inkpad sheet`."""

from pathlib import Path

import click

from inkpad.cli import options
from inkpad.page.paper_policy import PLAIN_PAPERS
from inkpad.workflows.capture.prompts import save_prompt_sheet


@click.command()
@click.option("-o", "--output", type=Path, default="inkpad-sheet.pdf", show_default=True, help="The PDF to save.")
@click.option("--page", type=click.Choice(PLAIN_PAPERS, case_sensitive=False), help="[default: the usual one here]")
@options.force
def sheet(output: Path, page: str | None, force: bool) -> None:
    """Make a sheet of lines to copy, for a hand with no tablet."""
    save_prompt_sheet(output, page, overwrite=force)
    click.echo(f"Saved {output}. Print it, fill it in, photograph each page, and run: inkpad enroll NAME PHOTO...")
