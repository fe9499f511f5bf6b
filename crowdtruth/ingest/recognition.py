"""What pictures show: objects from a pretrained detector, and a classifier trained on the researcher's examples."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from PIL import Image

from annotations.errors import BadInput
from annotations.kinds.vectors import Floats
from crowdtruth.ingest.store import MissingExtra, need

DETECTOR = "facebook/detr-resnet-50"
FOLDS = 4
SIDE = 96


def detect_objects(picture: Image.Image, threshold: float) -> dict[str, list[dict[str, Any]]]:
    """By name: each find's confidence, and its box as (left, top, right, bottom) fractions of the picture."""
    found: dict[str, list[dict[str, Any]]] = {}
    for each in detector()(picture, threshold=threshold):
        box = np.divide([each["box"][side] for side in ("xmin", "ymin", "xmax", "ymax")], picture.size * 2).clip(0, 1)
        found.setdefault(each["label"], []).append({"confidence": each["score"], "box": box.round(4).tolist()})
    return found


@cache
def detector() -> Any:
    need("transformers", "vision")
    from transformers import pipeline

    try:
        return pipeline("object-detection", model=DETECTOR, device="cpu")
    except OSError as error:
        raise MissingExtra(f"The detector {DETECTOR} could not be downloaded from huggingface.co.") from error


@dataclass(frozen=True)
class Classifier:
    model: Any
    f1: float
    """Cross-validated on the examples."""

    def chances(self, pictures: Sequence[Image.Image]) -> Floats:
        return self.model.predict_proba([describe(picture) for picture in pictures])[:, 1]


def train(descriptions: Sequence[Floats], wanted: Sequence[bool]) -> Classifier:
    from sklearn.ensemble import ExtraTreesClassifier
    from sklearn.metrics import f1_score
    from sklearn.model_selection import StratifiedKFold, cross_val_predict

    check_examples(sum(wanted), len(wanted) - sum(wanted))
    model = ExtraTreesClassifier(200, class_weight="balanced", random_state=0)
    guesses = cross_val_predict(model, descriptions, wanted, cv=StratifiedKFold(FOLDS, shuffle=True, random_state=0))
    return Classifier(model.fit(descriptions, wanted), float(f1_score(wanted, guesses)))


def check_examples(wanted: int, unwanted: int) -> None:
    if min(wanted, unwanted) < FOLDS:
        raise BadInput(f"Give at least {FOLDS} examples of each sort; there are {wanted} yes and {unwanted} no.")


def describe(picture: Image.Image) -> Floats:
    """Colour, texture and the directions of edges."""
    from skimage.feature import hog, local_binary_pattern

    picture.draft("RGB", (2 * SIDE, 2 * SIDE))
    small = picture.convert("RGB").resize((SIDE, SIDE))
    hsv, grey = np.asarray(small.convert("HSV")).reshape(-1, 3), np.asarray(small.convert("L"))
    colour = np.histogramdd(hsv, bins=(12, 3, 3), range=[(0, 256)] * 3)[0].ravel()
    texture = np.bincount(local_binary_pattern(grey, 8, 1, "uniform").astype(int).ravel(), minlength=10)
    edges = hog(grey, orientations=8, pixels_per_cell=(32, 32), cells_per_block=(1, 1))
    return np.concatenate([colour / len(hsv), texture / grey.size, edges])
