"""`inkpad blend`."""

from typing import get_args

import click

from inkpad.errors import SettingError
from inkpad.hand.blending import Blend, By
from inkpad.hand.hand import Hand


@click.command(context_settings={"show_default": True})
@click.argument("new_name")
@click.argument("hands", nargs=-1, required=True, metavar="HAND[:SHARE]...")
@click.option(
    "--by",
    type=click.Choice(get_args(By)),
    default="character",
    help="Mix each character's own forms, or only the writer vectors, which gives a plainer hand.",
)
@click.option("--only", default="", metavar="CHARACTERS", help="Mix just these; the rest stays the first hand's.")
def blend(new_name: str, hands: tuple[str, ...], by: By, only: str) -> None:
    """Mix two or more hands into a new one: `inkpad blend tidy mine:70 demo-print:30`.

    With no shares, the hands count equally.
    """
    names, _, written = zip(*(hand.partition(":") for hand in hands), strict=True)
    try:
        shares = [float(share.rstrip("%")) for share in written] if any(written) else [1.0] * len(names)
    except ValueError:
        raise SettingError("give every hand a share that is a number, as in mine:70 demo-print:30, or none") from None
    sources = [Hand.load(name) for name in names]
    made = Blend(sources).save(new_name, shares, by, only)
    parts = (f"{share / sum(shares):.0%} {hand.name}" for hand, share in zip(sources, shares, strict=True))
    click.echo(f"Made {made.name} from {' and '.join(parts)}.")
