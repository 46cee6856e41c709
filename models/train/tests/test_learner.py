from pathlib import Path

import onnxruntime
import pytest
import torch

from earmark_train.learner import lesson
from earmark_train.learner.build import write_lesson


@pytest.mark.parametrize("fresh", [True, False])
def test_the_exported_lesson_takes_the_step_that_autograd_does(fresh, tmp_path):
    path = Path(__file__).parents[2] / "lesson.onnx"
    if fresh:
        write_lesson(path := tmp_path / "lesson.onnx")
    torch.manual_seed(0)
    given = lesson.example()
    given["boxes"], given["heed"] = given["boxes"][:, 1:], 3 * torch.rand_like(given["heed"])
    got = onnxruntime.InferenceSession(path).run(None, {k: v.numpy() for k, v in given.items()})[0]
    want = lesson.Lesson(exportable=False)(*given.values())
    torch.testing.assert_close(torch.from_numpy(got), want, rtol=1e-3, atol=2e-5)
    assert (want[0] - given["state"][0]).abs().mean() > 2e-4
