import contextlib

import cv2
import numpy as np
import pytest

from fake_paper import page_of
from inkpad.errors import InkError
from inkpad.runtime.models import current_models
from inkpad.scan.pictures import Picture
from inkpad.scan.samples import trace_picture


def odd_picture(rng):
    """Of any shape, with strokes, patches and scraps of writing anywhere in it."""
    rows, columns = rng.choice([1, 17, 40, 150, 400, 700], 2)
    rgb = np.full((rows, columns, 3), rng.choice([0, 128, 255]), np.uint8)
    for kind in rng.integers(4, size=rng.integers(5)):
        corners, colour = rng.integers(0, (columns, rows), (rng.integers(2, 9), 2), np.int32), rng.integers(256, size=3)
        if kind == 0:
            cv2.polylines(rgb, [corners], False, colour.tolist(), int(rng.integers(1, 9)))
        elif kind == 1:
            cv2.fillPoly(rgb, [corners], colour.tolist())
        else:
            scrap, place = np.rot90(page_of("With love\nGran"), rng.integers(4)), rgb[corners[0, 1] :, corners[0, 0] :]
            place[: len(scrap), : scrap.shape[1]] = scrap[: len(place), : place.shape[1]]
    return rgb


@pytest.mark.parametrize("seed", range(12))
def test_any_picture_gives_its_lines_or_a_message(seed):
    rng = np.random.default_rng(seed)
    with contextlib.suppress(InkError):
        lines = trace_picture(Picture("odd", odd_picture(rng)), rng.choice(["", "With love Gran"]), current_models())
        assert all(line.letters and np.isfinite(line.sample.ink.xy).all() for line in lines)
