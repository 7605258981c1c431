"""Finds the ways in which people form each character, each the average of many writers' glyphs."""

from dataclasses import replace

import numpy as np
from tqdm import tqdm

from inkpad.glyphs import codec
from inkpad.glyphs.codec import Allographs, Shapes
from inkpad.glyphs.warping import outline, squared_distances, warp_onto
from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.text.alphabet import CAPITALS, LOWER_CASE, token_mask
from inkpad.training.harvest import Harvest
from inkpad.training.reader import Reader

LEAST_WRITERS = 10  # So that no allograph is one person's letter, or one donor's slip.
MOST_PER_WRITER = 4
MOST_CLUSTERS = 8
LEAST_SHARE = 0.01  # Of a character's glyphs; rarer forms are mostly slips and bad cuts.
CORE_SHARE = 0.6  # The members nearest to a cluster's middle, which are averaged.
TWO_PIECES = token_mask("ijt?!:;")
USUAL_PIECES = 93  # Percentile.
LEAST_LEGIBILITY = -0.3
# Against the character's other allographs. Small letters join, and joins scatter.
MOST_SCATTER, MOST_HEIGHT_RATIO = np.where(LOWER_CASE, 1.6, 1.33), 1.28


def find_allographs(corpus: Harvest, legibility: Array, reader: Reader) -> Allographs:
    """Every character of the corpus gets at least one."""
    random, found = np.random.default_rng(0), []
    least_writers = min(LEAST_WRITERS, len(np.unique(corpus.writer)))
    for token in tqdm(np.unique(corpus.token), desc="allographs", unit=" characters", mininterval=1):
        rows = np.flatnonzero(corpus.token == token)
        if (~corpus.alone[rows]).sum() > 2000:
            rows = rows[~corpus.alone[rows]]
        rows = _usually_formed(corpus, rows)
        rows = random.permutation(rows[legibility[rows] >= min(-0.7, np.median(legibility[rows]))])
        members = corpus[rows]
        members, structure = _limit_writers(members, members.structure)
        groups = [members[structure == kind] for kind in np.unique(structure)]
        clusters = [cluster for group in groups for cluster in _cluster(group, random)]
        writers = np.array([len(np.unique(cluster.writer)) for cluster in clusters])
        wanted = writers >= min(writers.max(), max(least_writers, LEAST_SHARE * len(np.unique(members.writer))))
        found.append(_sound([cluster for cluster, kept in zip(clusters, wanted, strict=True) if kept], reader))
    return Allographs.join(found)


def _usually_formed(corpus: Harvest, rows: Array) -> Array:
    """Without the glyphs that lack their dot or bar, or that a skipping pen broke into more pieces than is usual."""
    pieces = corpus.pieces[rows]
    usual = pieces == 2 if TWO_PIECES[corpus.token[rows[0]]] else pieces <= np.percentile(pieces, USUAL_PIECES)
    return rows[usual] if usual.any() else rows


def _sound(clusters: list[Harvest], reader: Reader) -> Allographs:
    """The averages that read plainly and stand for their members. Unlike glyphs average to a shrunken tangle."""
    shapes = Shapes.join([_average(cluster) for cluster in clusters])
    forms = outline(shapes)
    scatter = np.array([_scatter(cluster, shapes[k : k + 1], forms[k]) for k, cluster in enumerate(clusters)])
    # A small letter may have a descender in one form and none in another, as z does.
    y = shapes.points[..., 1]
    heights = y.max(1) - np.where(LOWER_CASE[shapes.token], 0, y.min(1)) + 0.5
    legibility = reader.legibility(shapes)
    faults = (legibility < LEAST_LEGIBILITY).astype(int) + (
        scatter > MOST_SCATTER[shapes.token] * np.percentile(scatter, 30)
    )
    faults += np.abs(np.log(heights / np.median(heights))) > np.log(MOST_HEIGHT_RATIO)
    return Allographs(**vars(shapes), legibility=legibility, blockiness=_blockiness(clusters))[faults == faults.min()]


def _blockiness(clusters: list[Harvest]) -> Array:
    beside = np.array([(CAPITALS[c.token] & (CAPITALS[c.before] | CAPITALS[c.after])).sum() for c in clusters])
    sizes = np.array([len(cluster) for cluster in clusters])
    expected = sizes * beside.sum() / sizes.sum()
    return np.log((beside + 1) / (expected + 1))


def _scatter(cluster: Harvest, mean: Shapes, form: Array) -> float:
    warped = warp_onto(np.broadcast_to(mean.points, cluster.points.shape), cluster.points, cluster.pieces)
    return float(np.median(np.linalg.norm(outline(replace(cluster, points=warped)) - form, axis=1)))


def _limit_writers(members: Harvest, structure: Array) -> tuple[Harvest, Array]:
    key = structure * (members.writer.max() + 1) + members.writer
    order = np.argsort(key, kind="stable")
    starts, stops = geometry.runs(key[order])
    kept = order[geometry.positions_within(stops - starts) < MOST_PER_WRITER]
    return members[kept], structure[kept]


def _cluster(group: Harvest, random: np.random.Generator) -> list[Harvest]:
    """The core of each k-means cluster."""
    features = outline(group)
    centres = features[random.permutation(len(group))[: int(np.clip(np.sqrt(len(group) / 12), 1, MOST_CLUSTERS))]]
    for _ in range(15):
        nearest = squared_distances(features, centres).argmin(1)
        centres = np.stack([features[nearest == k].mean(0) for k in np.unique(nearest)])
    distances = squared_distances(features, centres)
    order = np.argsort(distances.min(1))
    members = [order[distances[order].argmin(1) == k] for k in range(len(centres))]
    return [group[rows[: max(2 * LEAST_WRITERS, int(CORE_SHARE * len(rows)))]] for rows in members if len(rows)]


def _average(cluster: Harvest) -> Shapes:
    """Warp all onto the most central member, average, and repeat from the average."""
    mean = Shapes.join([cluster[:1]])
    for _ in range(3):
        points = warp_onto(np.broadcast_to(mean.points, cluster.points.shape), cluster.points, cluster.pieces).mean(0)
        mean = replace(mean, points=codec.sample_pieces(points, codec.piece_numbers(mean.pieces), mean.pieces))
    # Averaging pulls the extremes in a little.
    low, high = np.median(cluster.points.min(1), axis=0), np.median(cluster.points.max(1), axis=0)
    middle, size = (mean.points.min(1) + mean.points.max(1)) / 2, np.ptp(mean.points, axis=1)
    points = (mean.points - middle) * np.clip((high - low) / (size + 1e-3), 1, 1.15) + (low + high) / 2
    return replace(mean, points=codec.centred(points.astype(np.float32)))
