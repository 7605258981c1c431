"""`inkpad train`."""

from pathlib import Path

import click

from inkpad.errors import ModelError


@click.command(context_settings={"show_default": True})
@click.argument("corpus", type=Path)
@click.option("-o", "--output", type=Path, required=True, help="A new folder for the models.")
@click.option("--pages", type=Path, help="A folder of transcribed pages. Only the line reader is then trained.")
@click.option("--fonts", type=Path, help="Goes with --pages: a folder of fonts, in subfolders hand and print.")
@click.option("--minutes", default=132.0, help="Time spent on the networks. Preparing the ink comes on top.")
@click.option("--threads", default=1, type=click.IntRange(1, 256), help="More help only on an idle machine.")
def train(corpus: Path, output: Path, pages: Path | None, fonts: Path | None, minutes: float, threads: int) -> None:
    """Train the models on a packed corpus or a folder of ink. Run it again to go on after a stop."""
    if (pages is None) != (fonts is None):
        raise click.UsageError("give --pages and --fonts together")
    try:
        from inkpad.training import line_pipeline, pipeline
    except ModuleNotFoundError as error:
        raise ModelError(
            f"training needs {error.name}; in inkpad's source folder, run: pip install '.[train]'"
        ) from error
    if pages and fonts:
        line_pipeline.train_lines(corpus, pages, fonts, output, minutes, threads)
    else:
        pipeline.train(corpus, output, minutes, threads)
    click.echo(f"Saved the models in {output}. Set INKPAD_MODELS to that folder to use them.")
