"""Building blocks, and their re-parameterisation into plain convolutions for export."""

import copy

import torch
from torch import Tensor, nn
from torch.nn.functional import pad
from torch.nn.utils.fusion import fuse_conv_bn_eval

NORM_MOMENTUM = 0.03


class ConvNorm(nn.Module):
    """A convolution and batch normalisation, which merge into one convolution."""

    def __init__(
        self, inputs: int, outputs: int, kernel: int = 1, stride: int = 1, groups: int = 1
    ) -> None:
        super().__init__()
        padding = kernel // 2 if kernel % 2 else 0
        self.conv = nn.Conv2d(inputs, outputs, kernel, stride, padding, groups=groups, bias=False)
        self.norm = nn.BatchNorm2d(outputs, momentum=NORM_MOMENTUM)

    def forward(self, x: Tensor) -> Tensor:
        return self.norm.forward(self.conv(x))

    def merged(self) -> nn.Conv2d:
        return fuse_conv_bn_eval(self.conv, self.norm)


def conv_relu(
    inputs: int, outputs: int, kernel: int = 1, stride: int = 1, groups: int = 1
) -> nn.Sequential:
    return nn.Sequential(ConvNorm(inputs, outputs, kernel, stride, groups), nn.ReLU())


class LargeKernel(nn.Module):
    """A large depthwise kernel, trained beside a small one that is later added to its centre."""

    def __init__(self, width: int, kernel: int) -> None:
        super().__init__()
        self.large = ConvNorm(width, width, kernel, groups=width)
        self.small = ConvNorm(width, width, 5 if kernel > 7 else 3, groups=width)

    def forward(self, x: Tensor) -> Tensor:
        return self.large.forward(x) + self.small.forward(x)

    def merged(self) -> nn.Conv2d:
        large, small = self.large.merged(), self.small.merged()
        border = (large.kernel_size[0] - small.kernel_size[0]) // 2
        assert large.bias is not None and small.bias is not None
        with torch.no_grad():
            large.weight += pad(small.weight, [border] * 4)
            large.bias += small.bias
        return large


class Residual(nn.Module):
    """Adds a branch to its input. The branch starts small, so deep stacks train at once."""

    def __init__(self, *layers: nn.Module, last: ConvNorm) -> None:
        super().__init__()
        nn.init.constant_(last.norm.weight, 0.3)
        self.branch = nn.Sequential(*layers, last)

    def forward(self, x: Tensor) -> Tensor:
        return torch.add(x, self.branch(x))


def plain_block(width: int) -> nn.Sequential:
    return nn.Sequential(
        Residual(conv_relu(width, width, 3), last=ConvNorm(width, width, 3)), nn.ReLU()
    )


def large_kernel_block(width: int, kernel: int, ffn_ratio: int, gelu: bool) -> nn.Sequential:
    """RepLKNet's RepLK block followed by its ConvFFN."""
    hidden = width * ffn_ratio
    return nn.Sequential(
        Residual(
            conv_relu(width, width),
            LargeKernel(width, kernel),
            nn.ReLU(),
            last=ConvNorm(width, width),
        ),
        Residual(
            ConvNorm(width, hidden), nn.GELU() if gelu else nn.ReLU(), last=ConvNorm(hidden, width)
        ),
    )


class Output(nn.Module):
    """A 1x1 prediction layer. An implicit one adds a learned vector (the paper's equation 2)."""

    def __init__(self, inputs: int, outputs: int, implicit: bool, bias: float = 0) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, 1)
        assert self.conv.bias is not None
        nn.init.normal_(self.conv.weight, std=0.01)
        nn.init.constant_(self.conv.bias, bias)
        start = torch.randn(outputs) * 0.02 if implicit else torch.zeros(outputs)
        self.implicit = nn.Parameter(start, requires_grad=implicit)

    def forward(self, x: Tensor) -> Tensor:
        # Scores and box edges need more precision than bfloat16 has.
        with torch.autocast(x.device.type, enabled=False):
            return self.conv.forward(x.float()) + self.implicit[:, None, None]

    def merged(self) -> nn.Conv2d:
        conv = copy.deepcopy(self.conv)
        assert conv.bias is not None
        with torch.no_grad():
            conv.bias += self.implicit
        return conv


class ImplicitInput(nn.Module):
    """The head's first convolution, with a learned vector added before the activation."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.conv = ConvNorm(inputs, outputs)
        self.implicit = nn.Parameter(torch.randn(outputs) * 0.02)

    def forward(self, x: Tensor) -> Tensor:
        y = self.conv.forward(x)
        return y + self.implicit[:, None, None].to(y.dtype)

    def merged(self) -> nn.Conv2d:
        conv = self.conv.merged()
        assert conv.bias is not None
        with torch.no_grad():
            conv.bias += self.implicit
        return conv


def merge_in_place(module: nn.Module) -> None:
    """Replaces every mergeable block under an evaluating module by its one convolution."""
    for name, child in module.named_children():
        if isinstance(child, ConvNorm | LargeKernel | ImplicitInput | Output):
            setattr(module, name, child.merged())
        else:
            merge_in_place(child)
