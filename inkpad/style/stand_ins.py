"""Templates for the characters that a person never showed, in their kind of writing and at their size."""

import string
from dataclasses import fields, replace
from typing import TypeVar

import numpy as np

from inkpad import seeding
from inkpad.glyphs.appearance import likeness
from inkpad.glyphs.codec import PIECE_OF_POINT, Allographs, Shapes
from inkpad.glyphs.schools import EVERYDAY, MENDED, SCHOOLS, UNMISTAKABLE, forms_of
from inkpad.ink.ink import Array
from inkpad.runtime.models import Models
from inkpad.style.flaws import broken, flawed
from inkpad.style.habits import Habits
from inkpad.style.quality import BROKEN_COST, FLAW_COST, legibility, pictures_of
from inkpad.style.style import Templates
from inkpad.style.template_choice import best_of_each, kind_of
from inkpad.text import alphabet
from inkpad.text.alphabet import CAPITALS, DIGITS, LETTERS, LOWER_CASE, token_mask

# Log odds.
ALLOGRAPH_LIKELIHOOD = -3.5  # An allograph stands in only where the writer's own glyphs fit badly.
QUICK, PREFERRED = -0.8, 0.5  # An everyday form outranks it, and one that the writer's ink points to outranks both.
SHOWN_COST = 1.5  # A capital or digit that the writer showed is hardly ever replaced.
LAST_RESORT = -6.0  # For a form that is there to be plain.
LEGIBILITY_WEIGHT, BLOCK_WEIGHT = 4.0, 4.0  # Favour plain allographs, and block ones among capitals.
JOINING_WEIGHT = 0.8  # The writer vector alone pulls cursive and print towards each other.
WHIM, EVERYDAY_WHIM = 0.7, -0.2  # People who write alike still form their capitals and digits differently.
LOOPED = -10.0  # The blockiness of a school capital.
SCHOOLED_JOINING, SCHOOL_WEIGHT = 1.0, 14.0  # The joining at which school capitals are as likely; a likeness's say.
PRINTED_FORMS = 2  # Of each capital, set against a school's one.
TELLING = CAPITALS & ~token_mask("COUVW")  # Those are much the same in print.
UNPRINTED = -2.0  # A capital of less plainness is not print, whatever else it is.
LETTER_SAY = 1.5  # The most that one of the writer's capitals says for a school, or against it.
ORNATE, ORNATE_ODDS = token_mask("AFGHIJQSTXZ17"), 1.0  # Far from print, so they need this much more evidence.
MOST_JOINING_SAY, SURE_SCHOOL = 2.0, 1.0
PLAINER_SCHOOL = {letter: SCHOOLS["Continental"][letter] for letter in "AGQZ"}
ACCENTED_ODDS = 2.0  # For the Continental school, where the writer uses accents.
PLAIN_KIN, KIN_QUALITY = -0.6, -2.5  # How well a letter must read as its larger or smaller kin, and as itself.
KIN = {"C": "c", "O": "o0", "S": "s", "U": "u", "V": "v", "W": "w", "X": "x", "Z": "z", "0": "Oo"}
KIN |= {small: small.upper() for small in "cosuvwxz"}
# Sizes are in x-heights.
USUAL_TOP, TOPS = 1.8, (1.25, 3.0)
CAPITAL_SHARE, DIGIT_SHARE = 1.07, 0.95  # Of the height of the ascenders, and of the capitals.
DIGIT_WIDTH = 1.08  # Times that of the capitals' common forms: an average of many digits is narrower than most.
WIDEST_I = 1.1  # A longer serif would run into the next letter.
SLACK = 1.04  # Quirks and bends take a little off a capital's height.
WIDTH_SHARE = 0.5  # How far capitals follow the small letters in being wide or narrow.
USUAL_COUNT = 2  # What the small letters suggest counts as this many capitals.
WIDTHS, NARROW_ZERO = (0.75, 1.4), 0.75  # Shares of the common width, and of an O's.
QUIRK, PIECE_QUIRK = 0.06, 0.035  # How far a hand's own form of a stand-in strays, and each of its strokes.
USUAL_VARIABILITY, HASTES = 0.22, (0.6, 1.4)  # Quirks grow with how much the writer's own letters vary.
ASCENDERS, TALL = token_mask("bdhkl"), CAPITALS | DIGITS | token_mask("&")
SIZED_BY = token_mask(string.ascii_letters + string.digits) & ~token_mask("IJijlft1")

T = TypeVar("T", bound=Shapes)


def common_forms(models: Models) -> Allographs:
    columns = {column.name: models.letters[column.name] for column in fields(Allographs)}
    return Allographs(**columns | {"points": columns["points"].astype(np.float32)})


def stand_ins(
    writer: Array, logits: Array, habits: Habits, own: Templates, accented: bool, models: Models
) -> Templates:
    """`logits` are the writer vector's odds of each allograph, and `own` the person's glyphs, if any."""
    common, own = common_forms(models), own[own.sound]
    logits = logits + WHIM * _whims(writer, 0, len(logits)) * TALL[common.token]
    # The I of "I love you" is a word, and a bare stroke makes a poor one.
    logits -= FLAW_COST * ((common.token == alphabet.tokens("I")) & (common.pieces == 1))
    plain = Templates.of(forms_of(UNMISTAKABLE), likelihood=LAST_RESORT)
    quick, schooled = _everyday(writer), _school_capitals(own, common, habits, accented)
    tables = [_allographs(common, logits, habits), quick[~np.isin(quick.token, schooled.token)], plain]
    tables.append(Templates.of(forms_of(MENDED), likelihood=PREFERRED))
    forms = _with_quirks(_in_proportion(Templates.join([*tables, schooled]), own, common), writer, habits)
    kin = _kin(own, forms, models)
    every = Templates.join([forms, kin[~np.isin(kin.token, schooled.token)]])
    cost = SHOWN_COST * ~(LETTERS if habits.in_capitals else LOWER_CASE)[every.token]
    lowered = np.minimum(every.likelihood, ALLOGRAPH_LIKELIHOOD) - cost
    return replace(every, likelihood=np.where(np.isin(every.token, own.token), lowered, every.likelihood))


def _allographs(common: Allographs, logits: Array, habits: Habits) -> Templates:
    """A person keeps to one form of a letter: the likeliest for each way of joining, and one for block capitals."""
    score = logits + LEGIBILITY_WEIGHT * common.legibility - FLAW_COST * flawed(common)
    score += JOINING_WEIGHT * np.clip(habits.joining, -2, 2) * common.joins.sum(1)
    # Averaged, a capital that joins loses its last stroke to the join.
    score -= BROKEN_COST * (broken(common) | (common.joins.any(1) & ~LOWER_CASE[common.token]))
    best, blockiness = np.full(alphabet.TOKENS, -np.inf), BLOCK_WEIGHT * common.blockiness
    np.maximum.at(best, common.token, score)
    rows = np.union1d(*(best_of_each(kind_of(common), own, 1) for own in (score, score + blockiness)))
    likelihood = ALLOGRAPH_LIKELIHOOD + score - best[common.token]
    return Templates.of(common[rows], likelihood=likelihood[rows], blockiness=np.minimum(blockiness[rows], 0))


def _everyday(writer: Array) -> Templates:
    """The quick forms that this hand happens to use."""
    forms = forms_of(EVERYDAY)
    whims = _whims(writer, 2, len(forms))
    rows = best_of_each(forms.token, whims, 1)
    return Templates.of(forms[rows[whims[rows] > EVERYDAY_WHIM]], likelihood=QUICK, blockiness=ALLOGRAPH_LIKELIHOOD / 2)


def _school_capitals(own: Templates, common: Allographs, habits: Habits, accented: bool) -> Templates:
    """Those of the school that the writer's own capitals point to. Many who join their letters print their capitals."""
    shown = own[TELLING[own.token] & ~CAPITALS[own.before] & ~CAPITALS[own.after]]
    shown = shown[best_of_each(shown.token, shown.quality, 1)]
    printed = _likest(shown, common[best_of_each(common.token, common.blockiness, PRINTED_FORMS)])
    least = np.where(shown.plainness < UNPRINTED, 0, -LETTER_SAY)
    says = {
        name: np.clip(SCHOOL_WEIGHT * (_likest(shown, forms_of(paths)) - printed), least, LETTER_SAY).sum()
        for name, paths in SCHOOLS.items()
    }
    school = max(says, key=lambda name: says[name] + ACCENTED_ODDS * (accented and name == "Continental"))
    odds = says[school] + min(habits.joining - SCHOOLED_JOINING, MOST_JOINING_SAY) - BROKEN_COST * (habits.joining <= 0)
    # Until the ink points to one school, a letter that only its own pupils can read comes from the plainer one.
    paths = SCHOOLS[school] if says[school] > SURE_SCHOOL else SCHOOLS[school] | PLAINER_SCHOOL
    forms = forms_of(paths)
    wanted = (odds > ORNATE_ODDS * ORNATE[forms.token]) & (CAPITALS[forms.token] | accented)
    wanted &= (forms.token != alphabet.tokens("I")) | (says[school] > SURE_SCHOOL)
    return Templates.of(forms[wanted], likelihood=PREFERRED, blockiness=LOOPED)


def _likest(shown: Shapes, forms: Shapes) -> Array:
    """(shown,) the likeness of each to the nearest form of its character, whatever their sizes."""
    if not len(shown):
        return np.zeros(0)
    left, right = (pictures_of(_scaled(own, USUAL_TOP / _tops(own))) for own in (shown, forms))
    return np.max(likeness(left, right), 1, where=shown.token[:, None] == forms.token, initial=0.5)


def _in_proportion(forms: Templates, own: Templates, common: Allographs) -> Templates:
    """With capitals and digits as tall and as wide as the writer makes them."""
    tops = _tops(own)
    top = _settled(tops[CAPITALS[own.token]], CAPITAL_SHARE * _settled(tops[ASCENDERS[own.token]], USUAL_TOP))
    digit_top = _settled(tops[DIGITS[own.token]], DIGIT_SHARE * top)
    wanted = np.clip(SLACK * np.where(DIGITS[forms.token], digit_top, top), *TOPS)
    loose = common[~(common.joined_in | common.joined_out)]
    usual = np.bincount(loose.token, _aspects(loose), alphabet.TOKENS) / np.bincount(
        loose.token, None, alphabet.TOKENS
    ).clip(1)
    measured = SIZED_BY[own.token] & ~own.joins.any(1)
    wider, small = (_aspects(own) - usual[own.token])[measured], LOWER_CASE[own.token[measured]]
    width = np.clip(np.exp(_settled(wider[~small], WIDTH_SHARE * _settled(wider[small], 0))), *WIDTHS)
    digits = DIGITS[own.token[measured]]
    digit_width = np.clip(np.exp(_settled(wider[digits], np.log(DIGIT_WIDTH * width))), *WIDTHS)
    tall, widths = TALL[forms.token], np.where(DIGITS[forms.token], digit_width, width)
    serifs = np.ptp(forms.points[..., 0], axis=1) * wanted / _tops(forms)
    widths = np.where(forms.token == alphabet.tokens("I"), np.minimum(widths, WIDEST_I / (serifs + 0.01)), widths)
    return _scaled(forms, np.where(tall, wanted / _tops(forms), 1), np.where(tall, widths, 1))


def _kin(own: Templates, forms: Templates, models: Models) -> Templates:
    """Unseen characters that are only a larger or smaller copy of one that the writer showed."""
    loose, tables = own[~own.joins.any(1) & (own.quality > KIN_QUALITY)], [own[:0]]
    for character, sources in KIN.items():
        [token], kin = alphabet.tokens(character), loose[token_mask(sources)[loose.token]]
        if len(kin) and token not in own.token and token in forms.token:
            top = np.median(_tops(forms[forms.token == token]))
            kin = _scaled(kin, top / np.ptp(kin.points[..., 1], axis=1), NARROW_ZERO if DIGITS[token] else 1)
            kin.points[..., 1] -= kin.points[..., 1].min(1, keepdims=True)
            kin = replace(kin, token=np.full(len(kin), token))
            plainness = legibility(pictures_of(kin), kin.token, models)
            rows = best_of_each(kin.token, plainness, 2)
            rows = rows[plainness[rows] > PLAIN_KIN]
            tables.append(Templates.of(kin[rows], likelihood=PREFERRED, inking=kin.inking[rows]))
    return Templates.join(tables)


def _with_quirks(forms: Templates, writer: Array, habits: Habits) -> Templates:
    """An average of many writers is smoother and more even than any of them."""
    x, y = np.moveaxis(forms.points - forms.points.mean(1, keepdims=True), -1, 0)
    terms = np.stack([x, y, x * y, x * x, y * y - 0.4, np.sin(3 * y) / 2], axis=-1)
    whims = _whims(writer, 1, alphabet.TOKENS * 24).reshape(alphabet.TOKENS, 12, 2)[forms.token]
    strokes = np.take_along_axis(whims[:, 6:], PIECE_OF_POINT[forms.pieces][..., None], 1)
    haste = np.clip(np.nan_to_num(habits.variability / USUAL_VARIABILITY, nan=1), *HASTES)
    moves = haste * (QUIRK * terms @ whims[:, :6] + PIECE_QUIRK * strokes) * TALL[forms.token, None, None]
    return replace(forms, points=(forms.points + moves).astype(np.float32))


def _whims(writer: Array, kind: int, count: int) -> Array:
    """(count,) with a spread of 1, unrelated between hands, yet changing smoothly with the writer vector."""
    directions = seeding.bell(seeding.derive(np.array([kind], np.uint64), np.arange(count)), len(writer))
    return np.sqrt(2) * np.sin(2 * directions @ (writer / np.linalg.norm(writer)))


def _settled(values: Array, usual: float) -> float:
    return (
        float(usual + (np.median(values) - usual) * len(values) / (len(values) + USUAL_COUNT)) if len(values) else usual
    )


def _tops(shapes: Shapes) -> Array:
    return np.maximum(shapes.points[..., 1].max(1), 0.3)


def _aspects(shapes: Shapes) -> Array:
    width, height = np.ptp(shapes.points, axis=1).T + 0.1
    return np.log(width / height)


def _scaled(shapes: T, size: Array, width: Array | float = 1.0) -> T:
    return replace(shapes, points=(shapes.points * np.column_stack([size * width, size])[:, None]).astype(np.float32))
