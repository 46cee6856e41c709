"""The papers' figures: anchors against a dataset's boxes, and what a network looks at."""

from pathlib import Path

import numpy as np
import torch
from matplotlib.figure import Figure
from torch import Tensor
from torch.nn.functional import interpolate

from earmark_train.photos import Boxes, Pixels
from earmark_train.rcnn import anchors
from earmark_train.spikenet.network import SpikeNet, normalised

_MOST_CLUSTERS = 15
_MOST_DOTS = 20_000


def anchor_figures(sides: Boxes, output: Path) -> None:
    """Box area against shape, and mean IoU against the number of anchor sizes."""
    figure = Figure(figsize=(10, 4), layout="constrained")
    shapes, quality = figure.subplots(1, 2)
    shown = sides[:: len(sides) // _MOST_DOTS + 1]
    shapes.loglog(
        shown.prod(1), shown[:, 0] / shown[:, 1], ".", markersize=2, alpha=0.3, label="boxes"
    )
    areas, ratios = np.meshgrid(np.square(anchors.fit(sides)), anchors.RATIOS)
    shapes.loglog(areas.ravel(), ratios.ravel(), "kx", label="fitted anchors")
    shapes.set(xlabel="box area, in input pixels", ylabel="width / height")
    shapes.legend()
    counts = range(1, _MOST_CLUSTERS + 1)
    quality.plot(counts, [anchors.cluster(sides, count)[1] for count in counts], "o-")
    quality.set(xlabel="number of anchors, each either way round", ylabel="mean IoU", xticks=counts)
    figure.savefig(output, dpi=120)


def receptive_field(network: SpikeNet, pixels: Tensor) -> Tensor:
    """How much each pixel moves the middle of the last stage, as in the RepLKNet paper."""
    x = normalised(pixels).requires_grad_()
    last = network.backbone(x)[-1]
    middle = last[..., last.shape[2] // 2, last.shape[3] // 2].relu().sum()
    return torch.autograd.grad(middle, x)[0].relu().sum((0, 1))


def class_activation(network: SpikeNet, pixels: Tensor) -> Tensor:
    """Gradient times activation in the neck's levels, for the summed scores of one photo."""
    levels = network.neck(network.backbone(normalised(pixels)))
    heads = zip(network.heads, levels, strict=True)
    scores = torch.cat([head(level).scores() for head, level in heads], 1).sum()
    maps = [
        interpolate((slope * level).sum(1, keepdim=True).relu(), pixels.shape[1:3], mode="bilinear")
        for slope, level in zip(torch.autograd.grad(scores, levels), levels, strict=True)
    ]
    return torch.stack(maps).sum(0)[0, 0].detach()


def attention_figures(networks: dict[str, SpikeNet], photos: list[Pixels], output: Path) -> None:
    """A row for each network: its receptive field over all the photos, then its first few maps."""
    pixels, shown = torch.from_numpy(np.stack(photos)), photos[:3]
    figure = Figure(figsize=(3 * len(shown) + 3, 3.2 * len(networks)), layout="constrained")
    rows = figure.subplots(len(networks), len(shown) + 1, squeeze=False)
    for row, (name, network) in zip(rows, networks.items(), strict=True):
        field = torch.stack([receptive_field(network, p[None]) for p in pixels]).sum(0)
        row[0].imshow((field / field.max()) ** 0.25, cmap="viridis")
        row[0].set_title(f"{name}: receptive field")
        for axes, photo, tensor in zip(row[1:], shown, pixels, strict=False):
            axes.imshow(photo)
            axes.imshow(class_activation(network, tensor[None]), cmap="turbo", alpha=0.5)
            axes.set_title("class activation")
        for axes in row:
            axes.set_axis_off()
    figure.savefig(output, dpi=100)
