import json

import cv2
import numpy as np
import pytest
import torch
from torchvision.models.detection import FasterRCNN
from torchvision.models.detection.anchor_utils import AnchorGenerator


@pytest.mark.filterwarnings("ignore")
def test_a_real_faster_rcnn_export_gives_torchvisions_boxes(earmark, tmp_path):
    torch.manual_seed(0)
    backbone = torch.nn.Sequential(torch.nn.Conv2d(3, 8, 16, 16), torch.nn.ReLU())
    backbone.out_channels = 8
    anchors = AnchorGenerator(((32,),), ((1.0,),))
    network = FasterRCNN(backbone, 2, min_size=128, max_size=256, rpn_anchor_generator=anchors)
    pixels = np.random.default_rng(0).integers(0, 256, (160, 240, 3), np.uint8)
    cv2.imwrite(str(tmp_path / "a.png"), pixels[..., ::-1])
    picture = torch.from_numpy(pixels).permute(2, 0, 1) / 255
    with torch.no_grad():
        want = network.eval()([picture])[0]
    sizes = {"input_names": ["image"], "dynamic_axes": {"image": [1, 2]}}
    torch.onnx.export(network, ([picture],), tmp_path / "m.onnx", dynamo=False, **sizes)

    model = ["--model", tmp_path / "m.onnx", "--threshold", "0.05"]
    found = json.loads(earmark("detect", tmp_path / "a.png", "--format", "coco", *model))
    got = np.array([a["bbox"] for a in found["annotations"]])
    got[:, 2:] += got[:, :2]
    assert got == pytest.approx(want["boxes"].numpy(), abs=0.05)
