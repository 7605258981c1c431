"""The time-boxed, resumable loop that trains every network."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from inkpad.storage.files import save_arrays

SAVE_EVERY_S = 30
WARM_UP, DECAY_FROM = 0.02, 0.4  # Shares of the time box.
MUON_RATE, ADAM_RATE, WEIGHT_DECAY = 0.012, 0.003, 0.02
HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))

# The loss on a fresh batch, given the share of the time that has gone.
Loss = Callable[[float, np.random.Generator], Tensor]


class Optimiser:
    """Muon on the matrices whose names contain "hidden", Adam on the rest.

    torch's own Muon works in bfloat16, which is twenty times slower on processors that lack it.
    """

    def __init__(self, network: nn.Module) -> None:
        self.weights = dict(network.named_parameters())
        self.state = {
            f"{moment}.{name}": torch.zeros_like(weight)
            for name, weight in self.weights.items()
            for moment in ("mean", "square")
        }

    @torch.no_grad()
    def step(self, number: int, rate: float) -> None:
        nn.utils.clip_grad_norm_(self.weights.values(), 1.0)
        for name, weight in self.weights.items():
            if weight.grad is None:
                continue
            mean = self.state[f"mean.{name}"].lerp_(weight.grad, 0.08)
            if "hidden" in name and weight.ndim > 1:
                update = _orthogonalise(weight.grad.lerp(mean, 0.92).flatten(1)).view_as(weight)
                weight.mul_(1 - rate * MUON_RATE * WEIGHT_DECAY).sub_(update, alpha=rate * MUON_RATE)
            else:
                square = self.state[f"square.{name}"].lerp_(weight.grad.square(), 0.01)
                unbiased = (1 - 0.99**number) ** 0.5 / (1 - 0.92**number)
                weight.addcdiv_(mean, square.sqrt() + 1e-9, value=-rate * ADAM_RATE * unbiased)
            weight.grad = None


def _orthogonalise(matrix: Tensor) -> Tensor:
    """Newton-Schulz iteration, with the quintic coefficients of Jordan et al. (2024)."""
    tall = matrix.shape[0] > matrix.shape[1]
    x = (matrix.T if tall else matrix) / (matrix.norm() + 1e-9)
    x = x.contiguous().to(torch.bfloat16 if HAS_BFLOAT16 else x.dtype)
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return (x.T if tall else x).contiguous().float()


def fit(network: nn.Module, prepare: Callable[[], Loss], seconds: float, checkpoint: Path) -> None:
    """Train for `seconds` in all, going on from `checkpoint` if it is there. `prepare` is called if time is left."""
    optimiser = Optimiser(network)
    state = network.state_dict() | optimiser.state
    spent, steps = 0.0, 0
    if checkpoint.exists():
        with np.load(checkpoint) as saved:
            spent, steps = float(saved["spent"]), int(saved["steps"])
            for name, tensor in state.items():
                tensor.copy_(torch.from_numpy(saved[name]))
    if spent >= seconds:
        network.eval()
        return
    loss_at, random = prepare(), np.random.default_rng(steps)
    recent: list[float] = []
    began, saved_at = time.monotonic() - spent, spent
    layout = "{l_bar}{bar}| {n:.0f}/{total:.0f} s{postfix}"
    with tqdm(desc=checkpoint.stem, total=seconds, initial=spent, bar_format=layout, mininterval=1) as bar:
        while spent < seconds:
            done, steps = spent / seconds, steps + 1
            loss = loss_at(done, random)
            torch.autograd.backward(loss)
            optimiser.step(steps, min(0.05 + done / WARM_UP, 1, 0.02 + (1 - done) / (1 - DECAY_FROM)))
            recent = [*recent[-49:], loss.item()]
            spent = time.monotonic() - began
            bar.set_postfix_str(f"step {steps}, loss {np.mean(recent):.3f}", refresh=False)
            bar.update(min(spent, seconds) - bar.n)
            if spent >= min(seconds, saved_at + SAVE_EVERY_S):
                arrays = {name: tensor.numpy() for name, tensor in state.items()}
                save_arrays(checkpoint, arrays | {"spent": np.array(spent), "steps": np.array(steps)})
                saved_at = spent
    network.eval()
