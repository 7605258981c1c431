"""The surface of writing paper, which catches ink unevenly."""

import functools

import numpy as np
from PIL import Image

from inkpad.ink.ink import Array

TILE_MM, TILE_CELLS = 24, 512
TOOTH_MM, CLOUD_MM = 0.045, 0.6  # The sizes of the fibres' bumps, and of the flocs that they settle in.
CLOUD_SHARE = 0.25
PAPER_RGB, PAPER_SHADING = (251, 248, 240), 2.6
LARGEST_TILE = 2048  # Pixels. Past this the grain is finer than life, and memory stays small.


@functools.cache
def _surface() -> Image.Image:
    """Noise filtered by its spectrum, so that it tiles without a seam."""
    spectrum = np.fft.rfft2(np.random.default_rng(0).standard_normal((TILE_CELLS, TILE_CELLS), np.float32))
    cell = TILE_MM / TILE_CELLS
    waves = 2 * np.pi * np.hypot(np.fft.fftfreq(TILE_CELLS, cell)[:, None], np.fft.rfftfreq(TILE_CELLS, cell))
    tooth, cloud = (size * np.exp(-((waves * size) ** 2) / 2) for size in (TOOTH_MM, CLOUD_MM))
    heights = np.fft.irfft2(spectrum * (tooth + CLOUD_SHARE * cloud))
    return Image.fromarray((heights / heights.std()).astype(np.float32))


@functools.lru_cache(8)
def tooth(pixels_per_mm: float) -> Array:
    """A square tile of heights in standard deviations. Coarse pixels average them out, as an eye would."""
    side = min(max(1, round(TILE_MM * pixels_per_mm)), LARGEST_TILE)
    return np.asarray(_surface().resize((side, side), Image.Resampling.BILINEAR))


def textured(width: int, height: int, pixels_per_mm: float) -> Image.Image:
    """A sheet of cream paper, in RGB."""
    shades = (PAPER_RGB + PAPER_SHADING * tooth(pixels_per_mm)[..., None]).round().clip(0, 255)
    tile, sheet = Image.fromarray(shades.astype(np.uint8)), Image.new("RGB", (width, height))
    for top in range(0, height, tile.height):
        for left in range(0, width, tile.width):
            sheet.paste(tile, (left, top))
    return sheet
