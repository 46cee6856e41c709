import json

import numpy as np
import pytest
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval


@pytest.mark.parametrize("seed", range(5))
def test_ap50_agrees(earmark, tmp_path, seed):
    rng, truth, found = np.random.default_rng(seed), [], []
    for image in range(12):
        for _ in range(rng.integers(0, 150)):
            box = np.concatenate([rng.integers(0, 300, 2), rng.integers(20, 60, 2)])
            entry = {"image_id": image, "category_id": 1, "iscrowd": 0, "area": 1}
            truth.append({**entry, "id": len(truth) + 1, "bbox": box.tolist()})
            for _ in range(rng.integers(0, 3)):  # whole pixels and coarse scores make ties
                near = (box + rng.integers(-9, 10, 4)).tolist()
                score = round(rng.random(), 2)
                found.append({**entry, "id": len(found) + 1, "bbox": near, "score": score})
    images = [{"id": i, "file_name": f"{i}.jpg"} for i in range(12)]
    paths = [tmp_path / "truth.json", tmp_path / "found.json"]
    for path, boxes in zip(paths, [truth, found], strict=True):
        labels = {"images": images, "annotations": boxes, "categories": [{"id": 1, "name": "ear"}]}
        path.write_text(json.dumps(labels))

    theirs = COCOeval(COCO(paths[0]), COCO(paths[1]), "bbox")
    theirs.params.maxDets, theirs.params.iouThrs = [10_000], np.array([0.5])
    theirs.evaluate()
    theirs.accumulate()
    ours = json.loads(earmark("score", *paths, "--json"))
    assert ours["ap50"] == pytest.approx(theirs.eval["precision"][0, :, 0, 0, 0].mean(), abs=1e-9)
