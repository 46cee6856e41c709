"""One step of training the head. It is exported whole, so Earmark runs this very code."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch._decomp import get_decompositions
from torch.fx.experimental.proxy_tensor import make_fx
from torch.nn.functional import conv2d, pad, softplus

from earmark_train.learner import head
from earmark_train.optimise import MOMENTUM, WEIGHT_DECAY, orthogonal

BATCH, SIDE = 8, 256
_CELLS = SIDE // head.STRIDE
_SPREAD = 0.17  # of a box's side: the Gaussian that says which cells stand for it
_LEAST_SHARE = 0.1
_USUAL_SIZE = 32

aten = torch.ops.aten


def assign(boxes: Tensor, centres: Tensor) -> tuple[Tensor, Tensor]:
    """How far each cell stands for a box, from 0 to 1, and that box's reach from the cell.

    Boxes are [batch, n, 4], padded with empty ones.
    """
    low, high = boxes[..., None].chunk(2, 2)
    offsets = (centres - (low + high) / 2) / ((high - low) * _SPREAD).clamp(min=head.STRIDE / 2)
    shares = (-offsets.square().sum(2) / 2).exp() * (high > low)[:, :, 0]
    share, nearest = (shares / shares.amax(2, keepdim=True).clamp(min=1e-6)).max(1, keepdim=True)
    low, high = boxes.transpose(1, 2).gather(2, nearest.expand(-1, 4, -1)).chunk(2, 1)
    return share, torch.cat([centres - low, high - centres], 1)


def _area(reach: Tensor) -> Tensor:
    left, up, right, down = reach.chunk(4, 1)
    return (left + right).relu() * (up + down).relu()


def loss(
    parts: list[Tensor], fine: Tensor, coarse: Tensor, share: Tensor, wanted: Tensor, heed: Tensor
) -> Tensor:
    """Quality focal loss on the scores, and generalised IoU on the boxes."""
    logits, reach = head.respond(parts, fine, coarse)
    excess = (reach - wanted).relu()
    shared, hull = _area(reach - excess), _area(wanted + excess)
    union = _area(reach) + _area(wanted) - shared
    iou, positive = shared / union, (share > _LEAST_SHARE).float()
    quality = (1.5 * share).clamp(max=1) * (1.25 * iou.detach()).clamp(max=1)
    target = positive * quality + (1 - positive) * share
    scores = (softplus(logits) - target * logits) * (logits.sigmoid() - target).square()
    weight = heed * positive * share / (_area(wanted).sqrt() / _USUAL_SIZE).clamp(min=0.5)
    boxes = weight * (2 - iou - union / hull)
    return 2 * ((heed * scores).sum() + boxes.sum()) / (weight.sum() + 1)


def _convolution_backward(
    back: Tensor, x: Tensor, kernel: Tensor, *options: Any
) -> tuple[Tensor | None, Tensor, Tensor]:
    """In operators that ONNX has, for the head's kinds of convolution."""
    step, wanted = options[3][0], options[-1]
    size, (height, width) = kernel.shape[2], x.shape[2:]
    padded = pad(x, [step * (size // 2)] * 4) if size > 1 else x
    offsets, rows = range(0, step * size, step), back.flatten(2)
    windows = [padded[:, :, y : y + height, x : x + width] for y in offsets for x in offsets]
    taps = torch.stack([(rows @ w.flatten(2).transpose(1, 2)).sum(0) for w in windows], 2)
    turned = kernel.transpose(0, 1).flip(2, 3)
    inputs = conv2d(back, turned, padding=step * (size // 2), dilation=step) if wanted[0] else None
    return inputs, taps.reshape(kernel.shape), rows.sum((0, 2))


def _gradient(*example: Any) -> Callable[..., list[Tensor]]:
    """The loss's gradient, spelt out as forward operations."""
    plain: dict[Any, Any] = get_decompositions(
        [aten.sigmoid_backward, aten.detach, aten._unsafe_view]
    )
    plain[aten.convolution_backward.default] = _convolution_backward
    plain[aten.softplus_backward.default] = lambda back, x, *_: back * x.sigmoid()
    plain[aten.threshold_backward.default] = lambda back, y, _: back * y.sign()
    plain[aten.upsample_nearest2d_backward.default] = lambda back, *_: (
        4 * aten.avg_pool2d(back, [2, 2])
    )
    plain[aten.upsample_nearest2d.default] = lambda x, *_: aten.repeat_interleave(
        aten.repeat_interleave(x, 2, 3), 2, 2
    )
    plain[aten._to_copy.default] = lambda x, **_: aten.where(x, 1.0, 0.0)  # only masks are cast
    spelt: Callable[..., list[Tensor]] = make_fx(torch.func.grad(loss), plain)(*example)
    return spelt


def example() -> dict[str, Tensor]:
    """Inputs of the right shapes, in order."""
    weights = head.untrained()
    return {
        "fine": torch.randint(40, 90, (BATCH, head.FINE, _CELLS, _CELLS), dtype=torch.uint8),
        "coarse": torch.randint(40, 90, (BATCH, head.COARSE, _CELLS // 2, _CELLS // 2)).byte(),
        "boxes": torch.tensor([[20.0, 30, 70, 60], [99, 90, 130, 150], [0] * 4]).repeat(
            BATCH, 1, 1
        ),
        "heed": torch.ones(BATCH, 1, _CELLS**2),
        "gain": torch.ones(BATCH, head.FINE + head.COARSE, 1, 1),
        "state": torch.stack([weights, torch.zeros_like(weights)]),
        "rate": torch.tensor([0.003]),
    }


class Lesson(nn.Module):
    """Takes a batch of features, and gives the next state: the weights and their momentum.

    Heed weighs each cell's part in the loss, and gain each channel, for dropout.
    """

    def __init__(self, exportable: bool) -> None:
        super().__init__()
        self.gradient: Callable[..., list[Tensor]] = torch.func.grad(loss)
        if exportable:
            given = example()
            self.gradient = _gradient(
                head.unpack(given["state"][0]), *self._batch(*[*given.values()][:5])
            )

    @staticmethod
    def _batch(
        fine: Tensor, coarse: Tensor, boxes: Tensor, heed: Tensor, gain: Tensor
    ) -> list[Tensor]:
        gains = gain.split_with_sizes([head.FINE, head.COARSE], 1)
        features = [head.standardised(x) * g for x, g in zip((fine, coarse), gains, strict=True)]
        return [*features, *assign(boxes, head.centres(fine)), heed]

    def forward(self, *inputs: Tensor) -> Tensor:
        """Muon, as in optimise.py, with each bias moved by a step of the same size."""
        *batch, state, rate = inputs
        weights, momentum = state.unbind()
        gradient = torch.cat(
            [g.flatten() for g in self.gradient(head.unpack(weights), *self._batch(*batch))]
        )
        momentum = momentum * MOMENTUM + gradient * (1 - MOMENTUM)
        steps = []
        for part, shape in zip(
            head.unpack(momentum * MOMENTUM + gradient * (1 - MOMENTUM)), head.SHAPES, strict=True
        ):
            step = orthogonal(part.flatten(1)) if len(shape) > 1 else part
            steps.append((0.2 * step / (step.square().mean() + 1e-30).sqrt()).flatten())
        return torch.stack(
            [weights * (1 - rate * WEIGHT_DECAY) - rate * torch.cat(steps), momentum]
        )
