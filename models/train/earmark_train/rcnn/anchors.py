"""Anchors fitted to a dataset's boxes (section 2.3.2)."""

import numpy as np

from earmark_train.photos import Boxes

RATIOS = (0.5, 1.0, 2.0)
SIZES = 5
_ROUNDS = 50


def shape_iou(sides: Boxes, anchors: Boxes) -> Boxes:
    """[boxes, anchors] IoU of widths and heights that share a centre."""
    shared = np.minimum(sides[:, None], anchors).prod(2)
    return np.asarray(shared / (sides.prod(1)[:, None] + anchors.prod(1) - shared))


def cluster(sides: Boxes, count: int) -> tuple[Boxes, float]:
    """Typical long and short sides by k-medians on IoU, and the boxes' mean IoU with them."""
    sides = np.sort(sides, 1)[:, ::-1]  # the ratios supply the other orientation
    by_area = sides[np.argsort(sides.prod(1))]
    centres = by_area[((np.arange(count) + 0.5) / count * len(sides)).astype(int)]
    for _ in range(_ROUNDS):
        nearest = shape_iou(sides, centres).argmax(1)
        for i in np.unique(nearest):
            centres[i] = np.median(sides[nearest == i], 0)
    return centres, float(shape_iou(sides, centres).max(1).mean())


def fit(sides: Boxes) -> tuple[float, ...]:
    """Five anchor sizes, as roots of areas."""
    return tuple(sorted(round(float(a) ** 0.5, 1) for a in cluster(sides, SIZES)[0].prod(1)))
