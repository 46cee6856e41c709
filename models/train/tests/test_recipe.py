import json
import subprocess
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
import torch

from earmark_train.crops import cut
from earmark_train.export import export
from earmark_train.photos import read_labels
from earmark_train.presets import PRESETS
from earmark_train.spikenet.network import SpikeNet
from earmark_train.train import train

ROOT = Path(__file__).parents[3]


def earmark(*args):
    subprocess.run([ROOT / "bin/earmark-cli", *args], check=True)


def spots(rng):
    pixels, boxes = np.full((256, 256, 3), 40, np.uint8), []
    for x in range(32, 256, 64):
        for y in range(32, 256, 64):
            a, b = (int(v) for v in rng.integers(8, 22, 2))
            cv2.ellipse(pixels, (x, y), (a, b), 0, 0, 360, (230, 230, 230), -1)
            boxes.append([x - a, y - b, x + a + 1, y + b + 1])
    return pixels, np.array(boxes, np.float32)


def test_boxes_follow_the_pixels_through_any_cut():
    rng = np.random.default_rng(0)
    pixels = np.zeros((200, 300, 3), np.uint8)
    cv2.ellipse(pixels, (120, 90), (40, 20), 0, 0, 360, (255, 255, 255), -1)
    for scale in rng.uniform(0.3, 1.5, 30):
        piece, boxes = cut(pixels, np.array([[80.0, 70, 161, 111]]), (640, 640), scale, rng)
        x, y, width, height = cv2.boundingRect((piece[..., 0] > 160).astype(np.uint8))
        assert boxes[0] == pytest.approx([x, y, x + width, y + height], abs=2)


def test_a_dataset_from_earmark_trains_a_model_that_earmark_runs(tmp_path):
    rng, photos = np.random.default_rng(0), tmp_path / "photos"
    photos.mkdir()
    rows = ["image_name,BoxesString"]
    for i in range(5):
        pixels, boxes = spots(rng)
        cv2.imwrite(str(photos / f"{i}.png"), pixels)
        rows.append(f"{i}," + ";".join(" ".join(map(str, box)) for box in boxes))
    (tmp_path / "labels.csv").write_text("\n".join(rows))
    earmark("import", photos, tmp_path / "labels.csv")
    earmark("dataset", photos, "-o", tmp_path / "set")

    taught = read_labels(tmp_path / "set/train.csv", tmp_path / "set/train")
    preset = replace(PRESETS["laptop"], input_size=256, crop_size=96, batch_size=8)
    for steps in (20, 150):  # the second goes on from the first
        train(taught, "laptop", replace(preset, steps=steps), tmp_path / "checkpoint.pt")
    export(tmp_path / "checkpoint.pt", tmp_path / "spots.onnx", ROOT / "models/wheat.json")

    ear_size = str(json.loads((ROOT / "models/wheat.json").read_text())["ear_size"])
    model = ["--model", tmp_path / "spots.onnx", "--ear-size", ear_size, "--threshold", "0.1"]
    earmark("detect", photos / "4.png", "-o", tmp_path / "found.json", *model)
    best = json.loads((tmp_path / "found.json").read_text())["annotations"][0]

    network = SpikeNet(preset).eval()
    network.load_state_dict(torch.load(tmp_path / "checkpoint.pt")["weights"])
    with torch.no_grad():
        found = network(torch.from_numpy(pixels)[None])
    left, top, right, bottom = found.boxes[0, found.scores().argmax()].tolist()
    assert best["bbox"] == pytest.approx([left, top, right - left, bottom - top], abs=0.01)
    assert best["score"] == pytest.approx(found.scores().max().item(), abs=1e-4)
    assert np.abs(boxes - [left, top, right, bottom]).max(1).min() < 8
