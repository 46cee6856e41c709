import subprocess
from pathlib import Path

import cv2
import numpy as np
import pytest

ROOT = Path(__file__).parents[3]


@pytest.fixture
def earmark():
    def run(*args):
        command = [ROOT / "bin/earmark-cli", *args]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    return run


@pytest.fixture
def spots(tmp_path):
    """Makes photos of bright ovals in two domains, and gives the path of their labels."""

    def make(count, side):
        rng, folder = np.random.default_rng(0), tmp_path / "photos"
        folder.mkdir()
        rows = ["image_name,BoxesString,domain"]
        for i in range(count):
            pixels, boxes = np.full((side, side, 3), 40, np.uint8), []
            for x, y in np.ndindex(side // 64, side // 64):
                a, b = rng.integers(14, 26, 2).tolist()
                x0, y0 = (64 * np.array([x, y]) + rng.integers(27, 37, 2)).tolist()
                cv2.ellipse(pixels, (x0, y0), (a, b), 0, 0, 360, (230, 230, 230 * (i % 2)), -1)
                boxes.append(f"{x0 - a} {y0 - b} {x0 + a + 1} {y0 + b + 1}")
            cv2.imwrite(str(folder / f"{i}.png"), pixels)
            rows.append(f"{i},{';'.join(boxes)},field{i % 2}")
        folder.with_suffix(".csv").write_text("\n".join(rows))
        return folder.with_suffix(".csv")

    return make
