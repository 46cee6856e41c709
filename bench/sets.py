"""Altered copies of a labelled set: other light, other sizes, and mosaics."""

import csv
from collections.abc import Callable, Iterable
from pathlib import Path

import cv2
import numpy as np

from earmark_train.photos import Boxes, Photo, Pixels

ORIGINAL = 1 << 15  # a longest side that reduces no photo
MOSAIC_COLUMNS, MOSAIC_ROWS = 4, 3

Item = tuple[str, Pixels, Boxes, str]


def _curve(pixels: Pixels, gamma: float, gain: tuple[float, float, float], haze: float) -> Pixels:
    shown = (pixels / 255) ** gamma * gain * (1 - haze) + haze
    return np.asarray(shown.clip(0, 1) * 255, np.uint8)


CONDITIONS: dict[str, Callable[[Pixels], Pixels]] = {
    "darker": lambda p: _curve(p, 1.4, (0.4, 0.4, 0.4), 0),
    "glaring": lambda p: _curve(p, 0.8, (1.7, 1.7, 1.7), 0.15),
    "blurred": lambda p: cv2.GaussianBlur(p, (0, 0), max(p.shape) / 400),
    "colour-shifted": lambda p: _curve(p, 1, (1.3, 0.95, 0.6), 0),
}


def write(folder: Path, items: Iterable[Item]) -> Path:
    """Writes JPEGs into a folder, and their labels in a CSV of its name."""
    folder.mkdir(parents=True)
    with folder.with_suffix(".csv").open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["image_name", "BoxesString", "domain"])
        for name, pixels, boxes, domain in items:
            cv2.imwrite(str(folder / name), pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 92])
            text = ";".join(" ".join(f"{v:.2f}" for v in box) for box in boxes)
            table.writerow([name, text or "no_box", domain])
    return folder


def degraded(photos: list[Photo], change: Callable[[Pixels], Pixels]) -> Iterable[Item]:
    for photo in photos:
        yield photo.path.name, change(photo.read(ORIGINAL)[0]), photo.boxes, photo.domain


def resized(photos: list[Photo], side: int) -> Iterable[Item]:
    for photo in photos:
        pixels = photo.read(ORIGINAL)[0]
        scale = side / max(pixels.shape)
        method = cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA
        scaled = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=method)
        yield photo.path.name, scaled, photo.boxes * scale, photo.domain


def mosaics(photos: list[Photo]) -> Iterable[Item]:
    """Joins photos of one size twelve at a time, leaving out any remainder."""
    count = MOSAIC_COLUMNS * MOSAIC_ROWS
    for first in range(0, len(photos) - count + 1, count):
        pieces = [photo.read(ORIGINAL) for photo in photos[first : first + count]]
        height, width = pieces[0][0].shape[:2]
        canvas = np.zeros((MOSAIC_ROWS * height, MOSAIC_COLUMNS * width, 3), np.uint8)
        placed = []
        for i, (pixels, boxes) in enumerate(pieces):
            x, y = i % MOSAIC_COLUMNS * width, i // MOSAIC_COLUMNS * height
            canvas[y : y + height, x : x + width] = pixels
            placed.append(boxes + np.array([x, y, x, y]))
        yield f"mosaic-{first // count}.jpg", canvas, np.vstack(placed), "mosaic"
