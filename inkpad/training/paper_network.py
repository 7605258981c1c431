"""The paper network: reads a strip, and says how the pen moved at points on its ink."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from inkpad.scan.lines import strips
from inkpad.scan.lines.strips import CLASSES, COLUMN_STEP, FRAME, ROWS, X_HEIGHT
from inkpad.training.exporting import save_graph
from inkpad.training.harvest import Harvest
from inkpad.training.loop import Loss, fit
from inkpad.training.paper_strips import Painter

BATCH = 14
FINE_WIDTH, COARSE_WIDTH, LINE_WIDTH, RETURNED_WIDTH, POINT_WIDTH = 32, 64, 192, 48, 128
GUIDES = 2  # For each frame: x-heights by which the line lies below the middle row, and the log of its size.
ANSWER_WEIGHTS = (1.0, 1.5, 1.5, 2.0, 2.0, 2.0, 0.7)


def layer(inputs: int, outputs: int, size: int, stride: int | tuple[int, int]) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class PaperReader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first = layer(1, 16, 6, 2)
        self.hidden_fine = layer(16, FINE_WIDTH, 3, 1)
        self.hidden_coarse = nn.Sequential(
            layer(FINE_WIDTH, COARSE_WIDTH, 3, 2), layer(COARSE_WIDTH, COARSE_WIDTH, 3, 1)
        )
        self.hidden_columns = layer(COARSE_WIDTH, 80, 3, (2, 1))
        self.hidden_line = nn.Conv1d(80 * ROWS // 8, LINE_WIDTH, 1)
        self.hidden_context = nn.ModuleList(
            nn.Sequential(nn.BatchNorm1d(LINE_WIDTH), nn.ReLU(), nn.Conv1d(LINE_WIDTH, LINE_WIDTH, 3, 1, step, step))
            for step in (1, 2, 4, 1)
        )
        self.settle = nn.Sequential(nn.BatchNorm1d(LINE_WIDTH), nn.ReLU())
        self.frames = nn.Linear(LINE_WIDTH, COLUMN_STEP // FRAME * (CLASSES + GUIDES))
        self.hidden_return = nn.Conv1d(LINE_WIDTH, RETURNED_WIDTH * ROWS // COLUMN_STEP, 1)
        self.query = nn.Linear(5, POINT_WIDTH)
        self.hidden_seen = nn.Linear(FINE_WIDTH + COARSE_WIDTH + RETURNED_WIDTH, POINT_WIDTH)
        self.hidden_point = nn.Sequential(nn.ReLU(), nn.Linear(POINT_WIDTH, POINT_WIDTH), nn.ReLU())
        self.answer = nn.Linear(POINT_WIDTH, strips.POINT_OUTPUTS)

    def forward(self, strip: Tensor, queries: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Log probabilities and guides of each frame, and answers to the (batch, points, 4) queries: x, y, heading."""
        fine = self.hidden_fine(self.first(strip[:, None].contiguous(memory_format=torch.channels_last)))
        coarse = self.hidden_coarse(fine)
        line = self.hidden_line(self.hidden_columns(coarse).flatten(1, 2))
        for block in self.hidden_context:
            line = line + block(line)
        line = self.settle(line)
        frames = self.frames(line.transpose(1, 2)).reshape(strip.shape[0], -1, CLASSES + GUIDES)
        returned = self.hidden_return(line).reshape(strip.shape[0], RETURNED_WIDTH, ROWS // COLUMN_STEP, -1)
        x, y, across, down = queries.unbind(2)
        grid = torch.stack([2 * x / strip.shape[2] - 1, 2 * y / ROWS - 1], 2)[:, None]
        seen = [functional.grid_sample(maps, grid, "bilinear", "border", False) for maps in (fine, coarse, returned)]
        asked = torch.stack([(y - ROWS / 2) / X_HEIGHT, across, down, across * down, across * across - 0.5], 2)
        point = self.hidden_seen(torch.cat(seen, 1)[:, :, 0].transpose(1, 2)) + self.query(3 * asked)
        return frames[..., :CLASSES].log_softmax(2), frames[..., CLASSES:], self.answer(self.hidden_point(point))


def train_paper_reader(glyphs: Harvest, seconds: float, checkpoint: Path) -> PaperReader:
    network = PaperReader()

    def prepare() -> Loss:
        painter = Painter(glyphs)

        def loss(_: float, random: np.random.Generator) -> Tensor:
            strip, classes, guides, queries, answers, known = map(torch.from_numpy, painter.batch(BATCH, random))
            scores, guessed, said = network(strip, queries)
            reading = functional.nll_loss(scores.flatten(0, 1), classes.flatten())
            fitting = functional.smooth_l1_loss(guessed, guides, beta=0.05)
            return reading + 2 * fitting + _answer_loss(said, answers, known)

        return loss

    fit(network, prepare, seconds, checkpoint)
    return network


def _answer_loss(said: Tensor, answers: Tensor, known: Tensor) -> Tensor:
    odds, sizes = slice(strips.TO_MIDDLE), slice(strips.TO_MIDDLE, None)
    errors = [
        functional.binary_cross_entropy_with_logits(said[..., odds], answers[..., odds], reduction="none"),
        functional.smooth_l1_loss(said[..., sizes], answers[..., sizes], reduction="none", beta=0.1),
    ]
    # Of another line's ink, only that it is another line's is known.
    asked = (answers[..., :1] > 0) | (torch.arange(strips.POINT_OUTPUTS) == strips.OWN)
    return (torch.cat(errors, 2) * asked * known[..., None] * torch.tensor(ANSWER_WEIGHTS)).sum() / (known.sum() + 1)


def export_paper_reader(network: PaperReader, folder: Path) -> None:
    inputs = {"strip": torch.zeros(1, ROWS, 16 * COLUMN_STEP), "queries": torch.zeros(1, 7, 4)}
    axes = {"strip": {2: "columns"}, "queries": {1: "points"}}
    save_graph(folder / "paper.onnx", (network, inputs, ["scores", "guides", "answers"]), axes)
