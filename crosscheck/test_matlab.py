import json
import subprocess

import pytest
from matio import load_from_mat

EARS = [[1, 1, 30, 40], [11, 21, 5, 6]]
WEEDS = [[8, 9, 2, 3]]


@pytest.fixture
def export(earmark, tmp_path):
    def annotations(category, boxes):
        return [
            {"image_id": 1, "category_id": category, "bbox": [x - 1, y - 1, w, h]}
            for x, y, w, h in boxes
        ]

    def run(name):
        source, target = tmp_path / "labels.json", tmp_path / "labels.mat"
        labels = {
            "images": [{"id": 1, "file_name": "燕麦/é.jpg"}, {"id": 2, "file_name": "bare.jpg"}],
            "categories": [{"id": 1, "name": "ear"}, {"id": 2, "name": "weed"}],
            "annotations": annotations(1, EARS) + annotations(2, WEEDS),
        }
        source.write_text(json.dumps(labels))
        earmark("convert", source, "-o", target, "--format", name)
        return str(target)

    return run


def test_mat_io_reads_the_table(export):
    table = load_from_mat(export("mat"))["gTruth"]
    assert list(table.columns) == ["imageFilename", "ear", "weed"]
    assert [name.item() for name in table["imageFilename"]] == ["燕麦/é.jpg", "bare.jpg"]
    assert [cell.tolist() for cell in table["ear"]] == [EARS, []]
    assert table["weed"][0].tolist() == WEEDS


def test_mat_io_reads_the_ground_truth(export):
    truth = load_from_mat(export("mat-groundtruth"))["gTruth"]
    assert truth.classname == "groundTruth"
    saved = truth.properties["any"][0, 0]
    assert saved["DataSource"][0, 0]["Source"][0, 0].item() == "燕麦/é.jpg"
    assert saved["LabelData"][0, 0]["ear"].tolist() == EARS
    assert saved["LabelDefinitions"][1, 0]["Name"].item() == "weed"


def test_octave_reads_the_struct_array(export):
    script = (
        f"load('{export('mat-struct')}');"
        "printf('%s %s %d', gTruth(1).imageFilename, mat2str(gTruth(1).ear), numel(gTruth(2).ear))"
    )
    shown = subprocess.run(["octave-cli", "-q", "--eval", script], capture_output=True, check=True)
    assert shown.stdout.decode() == "燕麦/é.jpg [1 1 30 40;11 21 5 6] 0"
