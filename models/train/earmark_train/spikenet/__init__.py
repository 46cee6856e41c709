"""RIA-SpikeNet: YOLOX with a RepLKNet backbone, an implicit head and an asymmetric loss."""
