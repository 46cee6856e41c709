"""Makes learner.onnx and lesson.onnx. The head is first taught wheat and drawn panicles."""

import json
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from earmark_train.colour import degrade, recolour
from earmark_train.crops import cut
from earmark_train.export import describe, trace
from earmark_train.learner import head, lesson
from earmark_train.learner.features import WHEAT_COARSE, WHEAT_FINE, Features, assemble
from earmark_train.learner.panicles import add_panicles
from earmark_train.photos import Boxes, Photo, Pixels
from earmark_train.weeds import draw_weeds

_WEED_SCENES = 100
_VIEWS_KEPT, _FIRST_VIEWS = 3000, 300
_RATE, _DROPOUT = 3e-3, 0.15


def _views(photos: list[Photo], rng: Generator) -> Iterator[tuple[Pixels, Boxes]]:
    """A third each of wheat, wheat among drawn panicles, and those among drawn weeds."""
    sources = [photo.read(640) for photo in photos]
    grounds = [pixels for pixels, boxes in sources if len(boxes) == 0]
    weeds = [(draw_weeds(rng, grounds), np.zeros((0, 4))) for _ in range(_WEED_SCENES)]
    while True:
        kind, size = rng.integers(3), 42 * np.exp(rng.normal(0, 0.35))
        pixels, boxes = (scenes := weeds if kind == 0 else sources)[rng.integers(len(scenes))]
        own = np.median((boxes[:, 2:] - boxes[:, :2]).prod(1)) ** 0.5 if len(boxes) else 50
        pixels, boxes = cut(pixels, boxes, (lesson.SIDE,) * 2, max(0.45, size / own), rng)
        if kind <= 1:
            pixels, boxes = add_panicles(pixels, boxes, min(size, 80), rng)
        yield degrade(recolour(pixels, rng), rng), boxes


def _features(
    model: onnx.ModelProto, views: Iterator[tuple[Pixels, Boxes]]
) -> Iterator[list[Tensor]]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    for pixels, boxes in views:
        found = session.run(["fine", "coarse"], {"pixels": pixels[None]})
        yield [*(torch.from_numpy(x[0]) for x in found), torch.tensor(boxes).float()]


def _gains() -> Tensor:
    """Dropout, which half the time takes all of the wheat model's features."""
    gains = torch.nn.functional.dropout(torch.ones(lesson.BATCH, head.FINE + head.COARSE), _DROPOUT)
    gains[::2, head.FINE - WHEAT_FINE : head.FINE] = gains[::2, -WHEAT_COARSE:] = 0
    return gains[..., None, None]


def _teach(features: Iterator[list[Tensor]], steps: int, rng: Generator) -> Tensor:
    """Each step adds one view to those kept, since features cost more than the head does."""
    given, step = lesson.example(), lesson.Lesson(exportable=False)
    packed = ([*(x.round().clamp(0, 255).byte() for x in view[:2]), view[2]] for view in features)
    state, kept = given["state"], deque(islice(packed, _FIRST_VIEWS), _VIEWS_KEPT)
    for done in range(steps):
        kept.append(next(packed))
        fine, coarse, boxes = zip(
            *(kept[i] for i in rng.integers(len(kept), size=lesson.BATCH)), strict=True
        )
        padded = pad_sequence([*boxes, torch.zeros(1, 4)], batch_first=True)[:-1]
        rate = _RATE * min((done + 1) / 50, 1, (1 - done / steps) / 0.6)
        state = step(
            torch.stack(fine), torch.stack(coarse), padded, given["heed"], _gains(), state, rate
        )
        if done % 500 == 0:
            print(f"step {done}/{steps}", flush=True)
    return state[0]


def write_lesson(path: Path) -> None:
    onnx.save(
        trace(lesson.Lesson(exportable=True), lesson.example(), ["next"], {"boxes": [1]}), path
    )


def build(photos: list[Photo], wheat: Path, steps: int, folder: Path) -> None:
    torch.manual_seed(0)
    rng, features = np.random.default_rng(0), Features()
    views = _views(photos, rng)
    samples = list(islice(_features(assemble(features, wheat), views), 100))
    features.calibrate([torch.stack([sample[i] for sample in samples]) for i in range(2)])
    features.head.data = _teach(_features(assemble(features, wheat), views), steps, rng)
    model, inherited = (
        assemble(features, wheat),
        json.loads(onnx.load(wheat).metadata_props[0].value),
    )
    taught = sorted({*inherited["taught_on"], *(photo.short_digest for photo in photos)})
    describe(model, {**inherited, "name": "Earmark learner", "taught_on": taught})
    onnx.save(model, folder / "learner.onnx")
    write_lesson(folder / "lesson.onnx")
