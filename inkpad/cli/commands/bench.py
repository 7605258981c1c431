"""`inkpad bench`."""

import random
import statistics
import string

import click

from inkpad.cli.backend_option import backend_option
from inkpad.hand.hand import Hand
from inkpad.runtime import probe
from inkpad.runtime.backends import GPU_BACKENDS, chosen_backend
from inkpad.runtime.models import current_models, use_backend
from inkpad.runtime.sessions import cpu_threads

LINE_CHARACTERS, BULK_CHARACTERS = 40, 5000
LINE_RUNS, BULK_RUNS = 31, 3
ROW = "{:<10}{:>14}{:>18}{:>23}{:>24}"


@click.command()
@click.option("--hand", "name", default="demo-mixed", show_default=True, help="Whose hand.")
@backend_option
def bench(name: str) -> None:
    """Time writing on each back end that runs here, or on the one named."""
    hand, backends, choice = Hand.load(name), current_models().backends, chosen_backend()
    wanted = (*GPU_BACKENDS, "cpu") if choice == "auto" else (choice,)
    faults = {backend: fault for backend in wanted if choice == "auto" and (fault := backends.fault(backend))}
    runners = {backend: backends.open(backend) for backend in wanted if backend not in faults}
    click.echo(f"Median times in {hand.name}. CPU threads: {cpu_threads()}.\n")
    sizes = (f"{LINE_CHARACTERS} characters", f"{BULK_CHARACTERS:,} characters")
    generator_rows = (probe.LINE_ROWS, probe.BULK_ROWS)
    click.echo(ROW.format("Back end", *sizes, *(f"Generator, {rows} letters" for rows in generator_rows)))
    try:
        for backend, runner in runners.items():
            use_backend(backend)
            times = [_writing(hand, LINE_CHARACTERS, LINE_RUNS), _writing(hand, BULK_CHARACTERS, BULK_RUNS)]
            times += [probe.time_runs(runner, backends.cpu, rows) for rows in generator_rows]
            backends.open(backend)  # If it was lost on the way, these are the CPU's times, and this raises.
            click.echo(ROW.format(backend, *(f"{statistics.median(each) * 1000:.2f} ms" for each in times)))
    finally:
        use_backend(choice)
    click.echo()
    for backend in wanted:
        click.echo(f"{backend}: {faults.get(backend) or runners[backend].description}")


def _writing(hand: Hand, characters: int, runs: int) -> list[float]:
    texts = [_fresh_text(characters) for _ in range(runs)]
    return probe.timings(lambda: hand.write(texts.pop()), runs)


def _fresh_text(characters: int) -> str:
    words = (
        "".join(random.choices(string.ascii_lowercase, k=random.randint(2, 8))) for _ in range(characters // 3 + 1)
    )
    return " ".join(words)[:characters]
