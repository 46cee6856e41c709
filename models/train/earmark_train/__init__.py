"""Trains Earmark's detectors and exports them as ONNX files that the app loads."""
