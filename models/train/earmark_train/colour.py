"""Changes of light, colour and optics that stand in for other fields and other cameras."""

import cv2
import numpy as np
from numpy.random import Generator

from earmark_train.photos import Pixels

_LEVELS = np.linspace(0, 1, 256, dtype=np.float32)[:, None]
_GREY = np.full((3, 3), 1 / 3)
_HUE_AXIS = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]]) / np.sqrt(3)


def recolour(pixels: Pixels, rng: Generator) -> Pixels:
    """Hue, saturation, white balance, exposure, haze and tone curve."""
    if rng.random() < 0.15:
        return pixels
    hue = rng.uniform(-np.pi, np.pi) if rng.random() < 0.06 else rng.normal(0, 0.3)
    saturation = 0.0 if rng.random() < 0.05 else np.exp(rng.normal(-0.1, 0.4))
    turn = np.cos(hue) * (np.eye(3) - _GREY) + np.sin(hue) * _HUE_AXIS
    pixels = cv2.transform(pixels, _GREY + saturation * turn)
    gain = np.exp(rng.normal(0, 0.3) + rng.normal(0, 0.08, 3))
    haze = rng.uniform(0, 0.35) if rng.random() < 0.3 else 0
    curve = _LEVELS ** np.exp(rng.normal(-0.08, 0.3)) * gain * (1 - haze) + haze
    return cv2.LUT(pixels, (curve.clip(0, 1) * 255).astype(np.uint8)[None])


def relight(pixels: Pixels, rng: Generator) -> Pixels:
    """Patches of sun and shade."""
    cells = int(rng.integers(3, 12))
    field = cv2.resize(rng.normal(0, 1, (cells, cells)), (80, 80), interpolation=cv2.INTER_CUBIC)
    gain = np.exp(np.tanh(field * rng.uniform(0.5, 6)) * rng.uniform(0.2, 0.6))
    mask = cv2.resize((gain * 128).astype(np.uint8), pixels.shape[1::-1])
    return cv2.multiply(pixels, cv2.cvtColor(mask, cv2.COLOR_GRAY2RGB), scale=1 / 128)


def flatten_light(pixels: Pixels, rng: Generator) -> Pixels:
    """Evens out local brightness, so that ears are not simply the bright things."""
    small = cv2.resize(pixels, None, fx=0.125, fy=0.125, interpolation=cv2.INTER_AREA)
    local = cv2.resize(cv2.GaussianBlur(small, (0, 0), rng.uniform(0.5, 2)), pixels.shape[1::-1])
    amount = rng.uniform(0.4, 1)
    return cv2.addWeighted(pixels, 1, local, -amount, amount * rng.uniform(90, 150))


def degrade(pixels: Pixels, rng: Generator) -> Pixels:
    """Focus, wind, sharpening, sensor noise and compression."""
    choice = rng.random()
    if choice < 0.17:
        pixels = cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.4, 1.5))
    elif choice < 0.23:
        streak = np.zeros((7, 7), np.float32)
        x, y = (int(v) for v in rng.integers(-3, 4, 2))
        cv2.line(streak, (3 - x, 3 - y), (3 + x, 3 + y), (1,))
        pixels = cv2.filter2D(pixels, -1, streak / streak.sum())
    elif choice < 0.5:
        amount = rng.uniform(0.2, 1.3)
        soft = cv2.GaussianBlur(pixels, (3, 3), 0)
        pixels = cv2.addWeighted(pixels, 1 + amount, soft, -amount, 0)
    if rng.random() < 0.15:
        noise = rng.integers(0, 256, pixels.shape, np.uint8)
        amount = rng.uniform(0.02, 0.14)
        pixels = cv2.addWeighted(pixels, 1, noise, amount, -128 * amount)
    if rng.random() < 0.1:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 90))]
        decoded = cv2.imdecode(cv2.imencode(".jpg", pixels, quality)[1], cv2.IMREAD_COLOR)
        assert decoded is not None
        pixels = decoded
    return pixels
