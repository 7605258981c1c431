"""The line reader's network: from a grey strip to its characters, and to where each letter lies."""

from pathlib import Path

import torch
from torch import Tensor, nn

from inkpad.scan.lines.lettering import LABELS
from inkpad.scan.lines.strips import CLASSES, COLUMN_STEP, FRAME, ROWS
from inkpad.training.exporting import save_graph
from inkpad.training.paper_network import layer

LINE_WIDTH = 256
REACHES = (1, 2, 4, 1)  # Steps between the taps of each layer along the line. Together they span some eight letters.


class _Residual(nn.Module):
    def __init__(self, branch: nn.Module) -> None:
        super().__init__()
        self.branch = branch

    def forward(self, maps: Tensor) -> Tensor:
        return maps + self.branch(maps)


def _settle() -> list[nn.Module]:
    return [nn.BatchNorm2d(LINE_WIDTH), nn.ReLU(inplace=True)]


def _context(reach: int) -> nn.Module:
    return _Residual(nn.Sequential(*_settle(), nn.Conv2d(LINE_WIDTH, LINE_WIDTH, (1, 3), 1, (0, reach), (1, reach))))


class LineReader(nn.Module):
    """It sees a word at a time and no further, so that it learns letters and leaves the language to the word lists."""

    def __init__(self) -> None:
        super().__init__()
        self.first = layer(1, 32, 6, 2)
        self.hidden_shapes = nn.Sequential(
            layer(32, 64, 3, 2),
            _Residual(layer(64, 64, 3, 1)),
            layer(64, 96, 3, (2, 1)),
            _Residual(layer(96, 96, 3, 1)),
            layer(96, 128, 3, (2, 1)),
        )
        self.hidden_line = nn.Linear(128 * ROWS // 16, LINE_WIDTH)
        self.hidden_context = nn.Sequential(*map(_context, REACHES), *_settle())
        self.labels = nn.Linear(LINE_WIDTH, len(LABELS))
        self.frames = nn.Linear(LINE_WIDTH, COLUMN_STEP // FRAME * CLASSES)

    def forward(self, strip: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """From (batch, ROWS, columns) darkness: log probabilities of each step's label and of each frame's class, and
        the features of each step that both come from."""
        shapes = self.first(strip[..., None].permute(0, 3, 1, 2)).contiguous(memory_format=torch.channels_last)
        line = self.hidden_line(self.hidden_shapes(shapes).permute(0, 3, 2, 1).flatten(2))
        line = self.hidden_context(line[:, None].permute(0, 3, 1, 2)).permute(0, 2, 3, 1)[:, 0]
        frames = self.frames(line).reshape(strip.shape[0], -1, CLASSES)
        return self.labels(line).float().log_softmax(2), frames.float().log_softmax(2), line


def export_line_reader(network: LineReader, folder: Path) -> None:
    inputs = {"strip": torch.zeros(1, ROWS, 16 * COLUMN_STEP)}
    save_graph(folder / "lines.onnx", (network, inputs, ["labels", "scores", "features"]), {"strip": {2: "columns"}})
