"""The oat paper's Faster R-CNN: a parallel backbone, FPN, fitted anchors and ROI Align."""
