"""Plain YOLOX's backbone, CSPDarknet, and its neck."""

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate, max_pool2d

from earmark_train.presets import SpikeNetShape
from earmark_train.spikenet.blocks import ConvNorm


def _conv(inputs: int, outputs: int, kernel: int = 1, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(ConvNorm(inputs, outputs, kernel, stride), nn.SiLU())


class CrossStage(nn.Module):
    """Half of the channels pass through bottlenecks, and half go round them."""

    def __init__(self, inputs: int, outputs: int, blocks: int, shortcuts: bool) -> None:
        super().__init__()
        half = outputs // 2
        self.shortcuts = shortcuts
        self.split, self.join = _conv(inputs, 2 * half), _conv(2 * half, outputs)
        self.blocks = nn.ModuleList(
            nn.Sequential(_conv(half, half), _conv(half, half, 3)) for _ in range(blocks)
        )

    def forward(self, x: Tensor) -> Tensor:
        through, around = self.split(x).chunk(2, 1)
        for block in self.blocks:
            through = through + block(through) if self.shortcuts else block(through)
        joined: Tensor = self.join(torch.cat([through, around], 1))
        return joined


class PyramidPooling(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.narrow, self.join = _conv(width, width // 2), _conv(2 * width, width)

    def forward(self, x: Tensor) -> Tensor:
        pooled = [self.narrow(x)]
        for _ in range(3):  # windows of 5, 9 and 13
            pooled.append(max_pool2d(pooled[-1], 5, 1, 2))
        joined: Tensor = self.join(torch.cat(pooled, 1))
        return joined


def darknet_stages(shape: SpikeNetShape) -> list[nn.Module]:
    inputs = shape.stages[0].width // 2
    # A 6x6 convolution of stride 2 is the same sum as YOLOX's Focus layer.
    layers: list[nn.Module] = [nn.ZeroPad2d(2), _conv(3, inputs, 6, 2)]
    stages: list[nn.Module] = []
    for stage in shape.stages:
        is_last = len(stages) == len(shape.stages) - 1
        layers.append(_conv(inputs, stage.width, 3, 2))
        if is_last:
            layers.append(PyramidPooling(stage.width))
        layers.append(CrossStage(stage.width, stage.width, stage.csp_blocks, not is_last))
        stages.append(nn.Sequential(*layers))
        inputs, layers = stage.width, []
    return stages


class PathNeck(nn.Module):
    """PAN over strides 8, 16 and 32, which keep the backbone's widths."""

    def __init__(self, shape: SpikeNetShape) -> None:
        super().__init__()
        widths, depth = shape.neck_widths, shape.neck_depth
        pairs = [(widths[i], widths[i + 1]) for i in range(2)]
        self.narrow = nn.ModuleList(_conv(coarse, fine) for fine, coarse in pairs)
        self.top_down = nn.ModuleList(CrossStage(2 * fine, fine, depth, False) for fine, _ in pairs)
        self.halve = nn.ModuleList(_conv(fine, fine, 3, 2) for fine, _ in pairs)
        self.bottom_up = nn.ModuleList(CrossStage(2 * f, c, depth, False) for f, c in pairs)

    def forward(self, features: list[Tensor]) -> list[Tensor]:
        levels = list(features)
        for i in (1, 0):
            levels[i + 1] = self.narrow[i](levels[i + 1])
            above = interpolate(levels[i + 1], scale_factor=2.0)
            levels[i] = self.top_down[i](torch.cat([above, levels[i]], 1))
        for i in (0, 1):
            below = self.halve[i](levels[i])
            levels[i + 1] = self.bottom_up[i](torch.cat([below, levels[i + 1]], 1))
        return levels
