"""`inkpad sheet`."""

from pathlib import Path

import click

from inkpad.page.paper_policy import usual_paper
from inkpad.storage.files import save_file


@click.command()
@click.option("-o", "--output", type=Path, default="inkpad-sheet.pdf", show_default=True, help="The PDF to save.")
@click.option(
    "--page",
    type=click.Choice(["a4", "letter"], case_sensitive=False),
    default=usual_paper,
    help="[default: the usual one here]",
)
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def sheet(output: Path, page: str, force: bool) -> None:
    """Make a sheet of lines to copy, for a hand with no tablet."""
    from inkpad.scan.prompt_sheet import sheet_pdf

    if output.suffix.lower() != ".pdf":
        raise click.BadParameter("the sheet is a PDF, so its name must end in .pdf", param_hint="--output")
    save_file(output, sheet_pdf(page), overwrite=force)
    click.echo(f"Saved {output}. Print it, fill it in, photograph each page, and run: inkpad enroll NAME PHOTO...")
