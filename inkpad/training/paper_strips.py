"""Draws the corpus's glyphs as strips of paper, with varied pens and with what gets in the way on real pages."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import font_roboto
import numpy as np
import reportlab
from PIL import Image, ImageDraw, ImageFont

from inkpad.glyphs.codec import PIECE_OF_POINT, POINTS, clearance
from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.scan.lines import strips
from inkpad.scan.lines.strips import FINE, FRAME, ROWS, X_HEIGHT
from inkpad.text import alphabet
from inkpad.training.harvest import Harvest

COLUMNS = 384
FRAME_MIDDLES = (np.arange(COLUMNS // FRAME) + 0.5) * FRAME
QUERIES, FOREIGN_QUERIES = 288, 48  # Points asked about on each strip's own line, and on its neighbours.
SAME_PATH, NEAR_END = 0.11, 0.2  # x-heights within which two passes of the pen look like one; and a point is an end.
SCRAWL_SHARE, PRINT_SHARE, UPSIDE_DOWN_SHARE = 0.03, 0.04, 0.04
BARE_SHARE, DIRTY_SHARE = 0.22, 0.25
BORROWED_SHARE = 0.12  # Words of lone characters, which hold most of the corpus's capitals, digits and signs.
STOPS = alphabet.token_mask(".,;:!?'")


@dataclass(frozen=True, eq=False)
class Line:
    """Glyphs set in a row, in strip pixels."""

    rows: Array  # (letters,) into the harvest
    points: Array  # (letters, POINTS, 2)
    word: Array  # (letters,)
    core: Array  # (letters, 2) left and right of each letter's body
    x_height: float
    middle: Array  # (frames,) row of the middle of the small letters


class Typesetter:
    """Sets the harvest's words in lines again."""

    def __init__(self, glyphs: Harvest) -> None:
        self.glyphs = glyphs
        earlier = np.roll(np.arange(len(glyphs)), 1)
        follows = (glyphs.sample == glyphs.sample[earlier]) & (glyphs.before == glyphs.token[earlier])
        follows &= (glyphs.after[earlier] == glyphs.token) & (glyphs.joined_in | np.isfinite(glyphs.gap))
        self.joined_in = glyphs.joined_in & follows & glyphs.joined_out[earlier]
        self.joined_out = np.roll(self.joined_in, -1)
        room = np.concatenate([clearance(glyphs.points[earlier[r]], glyphs.points[r]) for r in _batches(len(glyphs))])
        seam = glyphs.points[earlier, glyphs.exit_point[earlier], 0] - glyphs.points[:, 0, 0]
        self.gap = np.clip(np.nan_to_num(glyphs.gap), -0.5, 1.0)
        self.advance = np.where(self.joined_in, seam, self.gap - room)
        self.core = np.concatenate([_cores(glyphs.points[rows]) for rows in _batches(len(glyphs))])
        self.starts, self.stops = geometry.runs(np.cumsum(~follows))
        lone = glyphs.alone[self.starts]
        self.lone = self.starts[lone & ~alphabet.LOWER_CASE[glyphs.token[self.starts]]]
        self.stop_marks = np.flatnonzero(STOPS[glyphs.token] & ~glyphs.alone & ~glyphs.joined_in)
        writer = glyphs.writer[self.starts]
        self.words = [np.flatnonzero((writer == number) & ~lone) for number in np.unique(writer[~lone])]
        ink = np.sqrt([(self.stops - self.starts)[words].sum() for words in self.words])
        joining = np.array([self.joined_in[self.starts[words] + 1 - len(glyphs)].mean() for words in self.words])
        self.odds = ink * (1 + joining) / (ink * (1 + joining)).sum()  # Joined hands are the harder ones.

    def line(self, random: np.random.Generator) -> Line:
        size = X_HEIGHT * np.exp(random.uniform(-0.7, 0.7) if random.random() < 0.15 else random.normal(0, 0.12))
        width = size * np.exp(random.normal(-0.08, 0.18))
        rows, x, word = self.set_words(COLUMNS / width, random)
        x, core = self.glyphs.points[rows, :, 0] + x[:, None], self.core[rows] + x[:, None]
        y = self.glyphs.points[rows, :, 1] - 0.5
        y += (y - np.clip(y, -0.5, 0.5)) * random.uniform(-0.35, 0.35)
        for _ in range(2):
            across, up, phase = random.uniform([0.5, -2.5, 0], [3, 2.5, 7])
            wave = np.sin(across * x + up * y + phase)
            x, y = x + random.normal(0, 0.05) * wave, y + random.normal(0, 0.05) * wave
        x = (x + random.normal(0, 0.17) * y) * width
        sway = np.sin(FRAME_MIDDLES / random.uniform(15, 80) + random.uniform(0, 7))
        middle = ROWS / 2 + size * (random.normal(0, 0.17) + random.normal(0, 0.2) * sway)
        points = np.stack([x, np.interp(x, FRAME_MIDDLES, middle) - y * size], axis=-1).astype(np.float32)
        return Line(rows, points, word, core * width, size, middle)

    def strokes(self, points: Array, rows: Array) -> list[Array]:
        pieces = self.glyphs.pieces[rows]
        return [piece for glyph, count in zip(points, pieces, strict=True) for piece in glyph.reshape(count, -1, 2)]

    def borrowed(self, random: np.random.Generator) -> Array:
        """The rows of a word that is made of lone characters."""
        return self.lone[random.integers(len(self.lone), size=random.integers(1, 5))]

    def set_words(self, length: float, random: np.random.Generator) -> tuple[Array, Array, Array]:
        """(rows, x, word number) of letters that fill `length` x-heights."""
        words = self.words[random.choice(len(self.words), p=self.odds)]
        crowding, space = max(0, random.uniform(-0.5, 1.1)), random.uniform(0.5, 1.8)
        edge = random.uniform(-1, 2)
        placed: list[tuple[Array, Array, Array]] = []
        while edge < length:
            if len(self.lone) and random.random() < BORROWED_SHARE:
                rows = self.borrowed(random)
                reach = self.glyphs.points[rows, :, 0].max(1)
                advance = reach + np.roll(reach, 1) + random.uniform(0, 0.4, len(rows))
            else:
                word = words[random.integers(len(words))]
                rows = np.arange(self.starts[word], self.stops[word])
                advance = self.advance[rows] - crowding * np.maximum(self.gap[rows], 0) * ~self.joined_in[rows]
            if len(self.stop_marks) and random.random() < 0.1:
                rows = np.append(rows, random.choice(self.stop_marks))
                advance = np.append(advance, self.core[rows[-2], 1] + random.uniform(0.25, 0.7))
            x = np.cumsum(advance) - advance[0] + edge - self.core[rows[0], 0]
            placed.append((rows, x, np.full(len(rows), len(placed))))
            edge = max(edge, x[-1] + self.core[rows[-1], 1]) + 0.2 + space * random.uniform(0.6, 1.4)
        rows, x, word = map(np.concatenate, zip(*placed, strict=True))
        return rows, x, word


def _batches(count: int) -> list[Array]:
    return np.array_split(np.arange(count), 1 + count // 2000)


def _cores(points: Array) -> Array:
    """(glyphs, 2) how far each glyph reaches within the band of the small letters, or at all if it misses that."""
    banded = np.abs(points[..., 1] - 0.5) < 0.6
    banded |= banded.sum(1, keepdims=True) < POINTS // 6
    return np.column_stack([(side * np.where(banded, points[..., 0], -side * 9)).max(1) * side for side in (-1, 1)])


class Painter:
    """Makes batches of strips with their answers."""

    def __init__(self, glyphs: Harvest) -> None:
        self.setter, self.glyphs = Typesetter(glyphs), glyphs
        folder = Path(reportlab.__file__).parent / "fonts"
        faces = [
            *sorted(folder.glob("Vera*.ttf")),
            *sorted(folder.glob("_[ae]*.pfb")),
            *sorted(font_roboto.font_files.values())[::2],
        ]
        self.fonts = [ImageFont.truetype(face, 2 * X_HEIGHT * FINE) for face in faces]

    def batch(self, size: int, random: np.random.Generator) -> list[Array]:
        """Strips, frame classes, guides, queries, their answers, and whether each query is on a known letter."""
        lines = [self.setter.line(random) for _ in range(size)]
        made = [self._strip(line, lines[index - 1], lines[index - 2], random) for index, line in enumerate(lines)]
        return [np.stack(column) for column in zip(*made, strict=True)]

    def _strip(self, line: Line, above: Line, below: Line, random: np.random.Generator) -> tuple[Array, ...]:
        fate = random.random(line.word[-1] + 1)[line.word]
        printed, scrawled = fate < PRINT_SHARE, fate > 1 - SCRAWL_SHARE
        bare = np.zeros(len(fate), bool)
        if random.random() < BARE_SHARE:
            first, last = np.sort(random.integers(-2, line.word[-1] + 3, 2))
            bare = (line.word >= first) & (line.word <= last)
        printed, scrawled = printed & ~bare, scrawled & ~bare
        written = ~(printed | bare)
        strokes, foreign = self.setter.strokes(line.points[written], line.rows[written]), [np.zeros((1, 2, 2))]
        if bare.any() and random.random() < 0.45:
            strokes += artwork(line.core[bare], line.x_height, random)
            scrawled, bare = scrawled | bare, bare & False
        if random.random() < DIRTY_SHARE:
            strokes += _dirt(random)
        pitch = line.x_height * random.uniform(2.4, 5.5)
        for side, other in ((-1, above), (1, below)):
            if random.random() < 0.8:
                moved = (other.points - [0, ROWS / 2]) * line.x_height / other.x_height + [0, ROWS / 2 + side * pitch]
                strokes += self.setter.strokes(moved, other.rows)
                foreign.append(np.stack([moved[:, :-1:2], moved[:, 1::2]], axis=2).reshape(-1, 2, 2))
        for word in np.unique(line.word[scrawled & written]):
            strokes.append(crossing_out(line.core[line.word == word], line.x_height, random))
        if random.random() < 0.15:  # An underline, or what is left of a ruling.
            ends = np.column_stack([random.uniform(0, COLUMNS, 2), random.normal(0.8, 0.15, 2) * line.x_height])
            strokes.append(ends + [0, ROWS / 2])
        fine = _draw(strokes, line.x_height, random)
        for word in np.unique(line.word[printed]):
            self._print(fine, line, line.word == word, random)
        instead = np.select([printed, scrawled, bare], [strips.PRINT, strips.SCRAWL, strips.SPACE], -1)
        classes = frame_classes(line, self.glyphs.token[line.rows], instead, FRAME_MIDDLES)
        guides = np.column_stack(
            [(line.middle - ROWS / 2) / X_HEIGHT, 0 * line.middle + np.log(line.x_height / X_HEIGHT)]
        )
        queries, answers, letter = self._ask(line, random)
        known = instead[letter] < 0
        strays = _inside(np.concatenate(foreign), random)
        queries, answers = np.vstack([queries, strays]), np.pad(answers, ((0, FOREIGN_QUERIES), (0, 0)))
        known = np.append(known, strays[:, 0] > 0) & (np.abs(queries[:, 0] - COLUMNS / 2) < COLUMNS / 2)
        if random.random() < UPSIDE_DOWN_SHARE:
            fine, known = fine[::-1, ::-1].copy(), known & False
            classes = np.where(classes == strips.SPACE, strips.SPACE, strips.SCRAWL)[::-1]
            guides = guides[::-1] * [-1, 1]
        floats = (array.astype(np.float32) for array in (guides, queries, answers, known))
        return strips.shrink(fine), classes, *floats

    def _print(self, fine: Array, line: Line, letters: Array, random: np.random.Generator) -> None:
        left, right = np.clip(line.core[letters].ravel()[[0, -1]] * FINE, 0, fine.shape[1]).astype(int)
        if right > left:
            text = "".join(alphabet.CHARACTERS[token] for token in self.glyphs.token[line.rows[letters]]) * 2
            image, font = Image.new("L", (right - left, len(fine))), self.fonts[random.integers(len(self.fonts))]
            ImageDraw.Draw(image).text((0, (ROWS + X_HEIGHT) * FINE / 2), text, 255, font, "ls")
            fine[:, left:right] |= np.asarray(image)

    def _ask(self, line: Line, random: np.random.Generator) -> tuple[Array, Array, Array]:
        """Points of the line with a direction each, what the pen did there, and their letters."""
        letter, index = random.integers(len(line.rows), size=QUERIES), random.integers(POINTS - 1, size=QUERIES)
        rows, each = line.rows[letter], np.arange(QUERIES)
        path, piece = (line.points[..., 0] + 1j * line.points[..., 1])[letter], PIECE_OF_POINT[self.glyphs.pieces[rows]]
        drawn = piece[:, 1:] == piece[:, :-1]
        index -= ~drawn[each, index]
        steps = np.diff(path) + 1e-4
        place = path[each, index] + random.random(QUERIES) * steps[each, index]
        heading = np.exp(1j * (np.angle(steps[each, index]) + random.normal(0, 0.15, QUERIES)))
        heading *= random.choice([-1, 1], QUERIES)
        relative = (place[:, None] - path[:, :-1]) / steps
        near = drawn & (np.abs((relative - np.clip(relative.real, 0, 1)) * steps) < SAME_PATH * line.x_height)
        agreement = (steps / heading[:, None]).real / np.abs(steps) * near
        first, last = np.pad(~drawn, ((0, 0), (1, 0))), np.pad(~drawn, ((0, 0), (0, 1)), constant_values=True)
        first[:, 0] = ~self.setter.joined_in[rows]
        last[each, self.glyphs.exit_point[rows]] = ~self.setter.joined_out[rows]
        close = np.abs(path - place[:, None]) < NEAR_END * line.x_height
        answers = [np.ones(QUERIES), agreement.max(1) > 0.7, agreement.min(1) < -0.7]
        answers += [(close & first).any(1), (close & last).any(1)]
        answers += [(line.core[letter].mean(1) - place.real) / X_HEIGHT, 2 * index / POINTS - 1]
        xy = np.column_stack([place.real, place.imag]) + random.normal(0, 0.3, (QUERIES, 2))
        return np.column_stack([xy, heading.real, heading.imag]), np.column_stack(answers), letter


def _inside(segments: Array, random: np.random.Generator) -> Array:
    """(FOREIGN_QUERIES, 4) queries on the (count, 2, 2) segments that show in the strip. The first is blank."""
    shown = np.flatnonzero(np.abs(segments[:, 0, 1] - ROWS / 2) <= ROWS / 2)
    start, stop = segments[random.choice(shown, FOREIGN_QUERIES)].transpose(1, 0, 2)
    heading = (stop - start) / (np.linalg.norm(stop - start, axis=1, keepdims=True) + 1e-6)
    return np.hstack([start, heading * random.choice([-1, 1], (FOREIGN_QUERIES, 1))])


def crossing_out(cores: Array, x_height: float, random: np.random.Generator) -> Array:
    """Lines to and fro along a word, or a zigzag across it."""
    left, right = cores.min() - 0.2 * x_height, cores.max() + 0.2 * x_height
    if random.random() < 0.65:
        x = np.resize([left, right], random.integers(2, 7))
        y = random.normal(0, 0.22, len(x))
    else:
        x = np.linspace(left, right, 3 + int((right - left) / x_height * random.uniform(2, 6)))
        y = np.resize([-0.6, 0.6], len(x)) + random.normal(0, 0.2, len(x))
    return np.column_stack([x + random.normal(0, 0.2 * x_height, len(x)), ROWS / 2 + y * x_height])


def artwork(cores: Array, x_height: float, random: np.random.Generator) -> list[Array]:
    """The grain of a table, or the curves and corners of a drawing."""
    low, high = (cores.min(), -0.3 * ROWS), (max(cores.max(), cores.min()), 1.3 * ROWS)
    width = (high[0] - low[0]) / x_height
    if random.random() < 0.4:
        starts = random.uniform(low, high, (1 + int(width * np.exp(random.uniform(1.5, 4))), 1, 2))
        return list(starts + random.normal(0, random.uniform(0.3, 3, 2), (len(starts), 2, 2)))
    shapes = []
    for centre in random.uniform(low, high, (2 + int(width * random.uniform(0.3, 1.5)), 2)):
        angle = np.linspace(0, random.uniform(1, 7), random.choice([2, 4, 6, 40, 40])) + random.uniform(0, 7)
        radius = x_height * random.uniform(0.7, 5) * (1 + random.uniform(0, 0.6) * np.sin(random.integers(7) * angle))
        shapes.append(centre + radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)]))
    return [np.clip(shape, (low[0], -ROWS), (high[0], 2 * ROWS)) for shape in shapes]


def _dirt(random: np.random.Generator) -> list[Array]:
    """Specks anywhere, and crumbs of a ruling."""
    specks = random.uniform(0, (COLUMNS, ROWS), (random.integers(25), 2))
    x = random.uniform(0, COLUMNS, random.integers(20))
    crumbs = np.column_stack([x, np.interp(x, (0, COLUMNS), random.uniform(0.2, 0.9, 2) * ROWS)])
    return [np.array([start, start + [random.exponential(1.5), 0]]) for start in np.vstack([specks, crumbs])]


def _draw(strokes: list[Array], x_height: float, random: np.random.Generator) -> Array:
    """A byte mask FINE times the strip's size, by a pen of any width that may skip."""
    fine = np.zeros((ROWS * FINE, COLUMNS * FINE), np.uint8)
    cv2.polylines(fine, [(stroke * FINE).astype(np.int32) for stroke in strokes], False, 255)
    if random.random() < 0.3:
        grain = random.random((ROWS // 2, COLUMNS // 2)) > random.uniform(0, 0.12)
        fine *= grain.repeat(2 * FINE, 0).repeat(2 * FINE, 1)
    nib = np.exp(random.normal(np.log(0.14), 0.35) + random.normal(0, 0.12, 2)) * x_height * FINE
    wide, high = np.clip(np.rint(nib), 2, 12).astype(int).tolist()
    return cv2.dilate(fine, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (wide, high)))


def frame_classes(line: Line, tokens: Array, instead: Array, frames: Array) -> Array:
    """Letters of a word share the frames between them. `instead` is the class that replaces a letter, or -1."""
    (left, right), middle = line.core.T, np.maximum.accumulate(line.core.mean(1))
    between = np.clip((right[:-1] + left[1:]) / 2, middle[:-1] + FRAME, middle[1:] - FRAME)
    apart = np.diff(line.word) > 0
    begins = np.append(left[0] - FRAME, np.where(apart, left[1:] - FRAME, between))
    ends = np.append(np.where(apart, right[:-1] + FRAME, between), right[-1] + FRAME)
    edges = np.maximum.accumulate(np.column_stack([begins, middle, ends]).ravel())
    halves = np.where(instead[:, None] < 0, 2 * tokens[:, None] + np.arange(2), instead[:, None])
    classes = np.append(strips.SPACE, np.column_stack([halves, np.full(len(tokens), strips.SPACE)]))
    return classes[np.searchsorted(edges, frames)]
