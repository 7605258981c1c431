"""The DSD encoder, the character matrices and the generator."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from inkpad.glyphs.codec import COEFFICIENTS, MOST_PIECES, TERMS, VARIATIONS
from inkpad.text.alphabet import TOKENS

DSD_SIZE = 64
WIDTH, BLOCK_WIDTH, BLOCKS = 256, 384, 4
MATRIX_SCALE = 0.3
CHOICE_SIZE = 16


def term_scales() -> Tensor:
    """(MOST_PIECES + 1, COEFFICIENTS) the usual size of each coefficient: finer terms are smaller."""
    pieces = np.maximum(np.arange(MOST_PIECES + 1), 1)[:, None]
    order = np.arange(TERMS) % (TERMS // pieces)
    return torch.from_numpy(np.repeat(0.3 / (1 + order * np.sqrt(pieces) / 2) ** 1.2, 2, axis=1)).float()


class Block(nn.Module):
    """Gated, because style multiplies shape: a wide hand widens every stroke."""

    def __init__(self, inner: int) -> None:
        super().__init__()
        self.hidden_gate, self.hidden_value = nn.Linear(WIDTH, inner), nn.Linear(WIDTH, inner)
        self.hidden_exit = nn.Linear(inner, WIDTH)

    def forward(self, x: Tensor) -> Tensor:
        normal = functional.layer_norm(x, (WIDTH,))
        return x + self.hidden_exit(functional.silu(self.hidden_gate(normal)) * self.hidden_value(normal))


class ShapeInput(nn.Module):
    scales: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("scales", term_scales())
        self.numbers = nn.Linear(COEFFICIENTS + 2, WIDTH)
        self.character, self.pieces = _embedding(TOKENS, WIDTH), _embedding(MOST_PIECES + 1, WIDTH)

    def forward(self, shape: Tensor, token: Tensor, pieces: Tensor, joins: Tensor) -> Tensor:
        return (
            self.numbers(torch.cat([shape / self.scales[pieces], 2 * joins], 1))
            + self.character(token)
            + self.pieces(pieces)
        )


def _embedding(rows: int, width: int) -> nn.Embedding:
    embedding = nn.Embedding(rows, width)
    nn.init.normal_(embedding.weight, std=0.2)
    return embedding


class Encoder(nn.Module):
    """A glyph to its writer-character vector."""

    def __init__(self) -> None:
        super().__init__()
        self.entry, self.block, self.exit = ShapeInput(), Block(WIDTH), nn.Linear(WIDTH, DSD_SIZE)

    def forward(self, shape: Tensor, token: Tensor, pieces: Tensor, joins: Tensor) -> Tensor:
        return self.exit(functional.layer_norm(self.block(self.entry(shape, token, pieces, joins)), (WIDTH,)))


class Characters(nn.Module):
    """The matrices that take a writer vector to each character and back, and the odds of each allograph."""

    allograph_token: Tensor

    def __init__(self, allograph_token: Tensor) -> None:
        super().__init__()
        self.register_buffer("allograph_token", allograph_token)
        self.departure = nn.Parameter(torch.zeros(TOKENS, DSD_SIZE, DSD_SIZE))
        self.taste = nn.Sequential(nn.Dropout(0.2), nn.Linear(DSD_SIZE, 64), nn.SiLU(), nn.Linear(64, CHOICE_SIZE))
        self.appeal = nn.Parameter(0.01 * torch.randn(len(allograph_token), CHOICE_SIZE))
        self.popularity = nn.Parameter(torch.zeros(len(allograph_token)))

    def inverses(self) -> Tensor:
        return torch.eye(DSD_SIZE) + MATRIX_SCALE * self.departure / DSD_SIZE**0.5

    def allograph_logits(self, writers: Tensor) -> Tensor:
        """(writers, allographs), comparable within a character."""
        return self.taste(writers) @ self.appeal.T + 3 * self.popularity


class Generator(nn.Module):
    """How this writer, in this place in a word, would bend a template: the usual bend and its variations."""

    def __init__(self) -> None:
        super().__init__()
        self.entry = ShapeInput()
        self.before, self.after = _embedding(TOKENS, WIDTH), _embedding(TOKENS, WIDTH)
        self.context, self.style = nn.Linear(3, WIDTH), nn.Linear(2 * DSD_SIZE, WIDTH)
        self.blocks = nn.Sequential(*(Block(BLOCK_WIDTH) for _ in range(BLOCKS)))
        self.usual, self.varied = nn.Linear(WIDTH, COEFFICIENTS + 4), nn.Linear(WIDTH, VARIATIONS * COEFFICIENTS)
        nn.init.zeros_(self.usual.weight)

    def forward(
        self, shape: Tensor, tokens: Tensor, pieces: Tensor, flags: Tensor, style: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Returns (letters, COEFFICIENTS) and (letters, draws, COEFFICIENTS), both to be added to `shape`.

        `tokens` is (letters, 3): before, this, after. `flags` is (letters, 5): the template's joins, the joins wanted,
        and whether the template is the writer's own. `style` is the writer vector, then the writer-character vector.
        `noise` is (letters, draws, VARIATIONS).
        """
        x = self.entry(shape, tokens[:, 1], pieces, flags[:, :2]) + self.style(style) + self.context(flags[:, 2:])
        x = functional.layer_norm(self.blocks(x + self.before(tokens[:, 0]) + self.after(tokens[:, 2])), (WIDTH,))
        scales, usual = 0.15 * self.entry.scales[pieces], self.usual(x)
        stretch = shape.reshape(-1, TERMS, 2) @ (0.05 * usual[:, COEFFICIENTS:].reshape(-1, 2, 2))
        varied = noise @ self.varied(x).reshape(-1, VARIATIONS, COEFFICIENTS)
        return usual[:, :COEFFICIENTS] * scales + stretch.flatten(1), varied * 0.3 * scales[:, None]
