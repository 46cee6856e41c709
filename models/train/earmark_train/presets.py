"""Named network sizes, each with the settings it is trained with."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Stage:
    """One resolution of the backbone: plain 3x3 blocks, then large-kernel blocks."""

    width: int
    plain_blocks: int = 0
    large_blocks: int = 0
    kernel: int = 7


@dataclass(frozen=True)
class Preset:
    """A network and its recipe. Stages are at strides 4, 8, 16 and 32."""

    stages: tuple[Stage, Stage, Stage, Stage]
    neck_widths: tuple[int, int, int]
    neck_depth: int
    head_strides: tuple[int, ...]
    head_width: int
    head_depth: int
    # One 4x4 stem convolution and dense downsampling, in place of RepLKNet's depthwise ones,
    # which do few sums per byte moved and so waste a CPU.
    dense: bool
    ffn_ratio: int
    gamma_positive: float
    gamma_negative: float
    margin: float
    input_size: int
    crop_size: int
    batch_size: int
    steps: int
    optimizer: str
    learning_rate: float


_LAPTOP = Preset(
    stages=(Stage(32), Stage(48, 1), Stage(96, 2, 1), Stage(160, 0, 2, kernel=5)),
    neck_widths=(48, 64, 96),
    neck_depth=1,
    head_strides=(8,),
    head_width=32,
    head_depth=1,
    dense=True,
    ffn_ratio=2,
    gamma_positive=0,
    gamma_negative=1,
    margin=0,
    input_size=512,
    crop_size=320,
    batch_size=16,
    steps=31_000,
    optimizer="muon",
    learning_rate=3e-3,
)

PRESETS = {
    "laptop": _LAPTOP,
    # RepLKNet-31B under YOLOX-L's neck and head. The paper gives no widths and no final loss
    # settings; the latter are the defaults of the asymmetric loss's authors.
    "paper": Preset(
        stages=(
            Stage(128, 0, 2, kernel=31),
            Stage(256, 0, 2, kernel=29),
            Stage(512, 0, 18, kernel=27),
            Stage(1024, 0, 2, kernel=13),
        ),
        neck_widths=(256, 512, 1024),
        neck_depth=3,
        head_strides=(8, 16, 32),
        head_width=256,
        head_depth=2,
        dense=False,
        ffn_ratio=4,
        gamma_positive=0,
        gamma_negative=4,
        margin=0.05,
        input_size=416,
        crop_size=416,
        batch_size=2,
        steps=300 * 5082 // 2,
        optimizer="adam",
        learning_rate=1e-4,
    ),
}
