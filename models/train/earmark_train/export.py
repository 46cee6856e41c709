"""Writes a checkpoint as an Earmark model; docs/models.md describes that file."""

import io
import json
import warnings
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from earmark_train.presets import PRESETS
from earmark_train.spikenet.network import SpikeNet

FORMAT_VERSION = 1
_DIGEST_LENGTH = 16


class Detector(nn.Module):
    """RGB bytes to decoded boxes and scores, with no suppression."""

    def __init__(self, network: SpikeNet) -> None:
        super().__init__()
        self.network = network.merged()

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        found = self.network(pixels)
        return found.boxes, found.scores()


def to_onnx(network: SpikeNet, metadata: dict[str, object]) -> onnx.ModelProto:
    graph = io.BytesIO()
    with warnings.catch_warnings(category=DeprecationWarning, action="ignore"):
        torch.onnx.export(
            Detector(network).eval(),
            (torch.zeros(1, 64, 96, 3, dtype=torch.uint8),),
            graph,  # type: ignore[arg-type]
            input_names=["pixels"],
            output_names=["boxes", "scores"],
            dynamic_axes={
                "pixels": {1: "height", 2: "width"},
                "boxes": {1: "cells"},
                "scores": {1: "cells"},
            },
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(graph.getvalue())
    described = {"version": FORMAT_VERSION, "input_size": network.preset.input_size, **metadata}
    onnx.helper.set_model_props(model, {"earmark": json.dumps(described)})
    return model


def export(checkpoint: Path, output: Path, settings: Path) -> None:
    saved = torch.load(checkpoint, map_location="cpu")
    network = SpikeNet(PRESETS[saved["preset"]])
    network.load_state_dict(saved["weights"])
    metadata = json.loads(settings.read_text(encoding="utf-8"))
    metadata["taught_on"] = [digest[:_DIGEST_LENGTH] for digest in saved["taught"]]
    onnx.save(to_onnx(network, metadata), output)
