import math
from dataclasses import replace

import pytest
import torch

from earmark_train.presets import CHANGES, PRESETS, Stage
from earmark_train.spikenet.loss import assign, asymmetric_loss
from earmark_train.spikenet.network import SpikeNet
from earmark_train.spikenet.predictions import Predictions

NARROW_PAPER = replace(
    PRESETS["paper"].network,
    stages=tuple(Stage(8, 0, 1, s.kernel) for s in PRESETS["paper"].network.stages),
    neck_widths=(8, 8, 8),
    head_width=8,
)
YOLOX = replace(NARROW_PAPER, **CHANGES["large-kernels"], **CHANGES["implicit-head"])


@pytest.mark.parametrize("shape", [PRESETS["laptop"].network, NARROW_PAPER, YOLOX])
def test_merging_changes_no_output(shape):
    torch.manual_seed(0)
    network = SpikeNet(shape, classes=2)
    pixels = torch.randint(0, 256, (2, 64, 96, 3), dtype=torch.uint8)
    with torch.no_grad():
        for weights in network.parameters():  # some start at zero, where any merge is right
            weights += 0.05 * torch.randn_like(weights)
        for _ in range(40):  # moves the normalisation statistics off their defaults
            network.detect(pixels)
        merged = network.merged()
        for got, want in zip(merged.detect(pixels), network.eval().detect(pixels), strict=True):
            torch.testing.assert_close(got, want, rtol=1e-3, atol=1e-3)
    assert not any(isinstance(m, torch.nn.BatchNorm2d) for m in merged.modules())


def test_with_its_changes_undone_the_paper_preset_is_yolox_l():
    plain = replace(
        PRESETS["paper"].network, **CHANGES["large-kernels"], **CHANGES["implicit-head"]
    )
    with torch.device("meta"):
        weights = sum(p.numel() for p in SpikeNet(plain, classes=80).parameters())
    assert weights == pytest.approx(54.2e6, rel=0.002)


def test_with_its_change_undone_the_loss_is_cross_entropy():
    logits, positive = torch.tensor([-2.0, 0.5, 3.0]), torch.tensor([True, False, True])
    want = torch.nn.functional.binary_cross_entropy_with_logits(
        logits, positive.float(), reduction="none"
    )
    torch.testing.assert_close(
        asymmetric_loss(logits, positive, *CHANGES["asymmetric-loss"]["asymmetry"]), want
    )


def test_asymmetric_loss_is_equation_4():
    p = torch.tensor([0.8, 0.8, 0.04])
    loss = asymmetric_loss(p.logit(), torch.tensor([True, False, False]), 1, 4, 0.05)
    want = [-0.2 * math.log(0.8), -(0.75**4) * math.log(0.25), 0]
    assert loss.tolist() == pytest.approx(want, rel=1e-4)


def test_a_contested_cell_goes_to_the_box_it_fits():
    targets = torch.tensor([[0, 0, 8, 8, 40, 40], [0, 0, 14, 14, 46, 46]], dtype=torch.float32)
    boxes = targets[0, 2:].repeat(1, 64, 1)
    boxes[0, 3 * 8 + 3] = targets[1, 2:]
    found = Predictions(boxes, torch.zeros(1, 64), torch.zeros(1, 64, 1))
    cells, rows = assign(found, targets, 64, (8,))
    assert len(set(cells.tolist())) == len(cells)
    assert rows[cells == 3 * 8 + 3].tolist() == [1]
    assert set(rows.tolist()) == {0, 1}
