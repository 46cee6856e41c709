"""What the training loop and the exporter ask of either detector."""

from earmark_train.presets import Preset, RcnnShape
from earmark_train.rcnn.network import FasterRcnn
from earmark_train.spikenet.network import SpikeNet

# Called with pixels and targets, a network gives its loss. Its detect method takes pixels and
# gives boxes and scores with no suppression, and merged gives a copy fit for export.
Network = SpikeNet | FasterRcnn


def build(preset: Preset, classes: int) -> Network:
    if isinstance(preset.network, RcnnShape):
        return FasterRcnn(preset.network, classes)
    return SpikeNet(preset.network, classes)
