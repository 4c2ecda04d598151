"""Masks of people, animals and vehicles: DETR finds them and SAM 2 outlines them."""

import numpy as np
import torch
from transformers import AutoImageProcessor, AutoModelForObjectDetection, Sam2Model, Sam2Processor

from ..errors import ShotVerseError
from .clip import Clip, Progress

# Fixed here, so that a shared workflow cannot choose what is downloaded.
DETECTOR, OUTLINER = "facebook/detr-resnet-50", "facebook/sam2.1-hiera-tiny"
_MOVING = {
    "person", "bicycle", "car", "motorcycle", "bus", "truck", "boat", "bird", "cat", "dog", "horse", "sheep", "cow",
    "elephant", "bear", "zebra", "giraffe",
}  # fmt: skip
_SURE = 0.7
_EVERY = 8  # frames; a point is dropped for good once it is masked, so not every frame needs a mask


class Segmenter:
    def __init__(self, device: str | None = None) -> None:
        self.device = device or ("cuda" if torch.cuda.is_available() else "cpu")
        try:
            self.detector_input = AutoImageProcessor.from_pretrained(DETECTOR)
            self.outliner_input = Sam2Processor.from_pretrained(OUTLINER)
            self.detector = AutoModelForObjectDetection.from_pretrained(DETECTOR, use_safetensors=True)
            self.outliner = Sam2Model.from_pretrained(OUTLINER, use_safetensors=True)
        except OSError:
            raise ShotVerseError(
                f"{DETECTOR} and {OUTLINER} could not be downloaded; check the connection, or leave SAM 2 off."
            ) from None

    def add_masks(self, clip: Clip, progress: Progress) -> None:
        for frame in sorted({*range(0, clip.count, _EVERY), clip.count - 1}):
            progress("Masking", frame / clip.count)
            clip.add_mask(frame, self.moving(clip.colour(frame)))

    @torch.no_grad()
    def moving(self, picture: np.ndarray) -> np.ndarray:
        size, names = picture.shape[:2], self.detector.config.id2label
        given = self.detector_input(
            images=picture, size={"shortest_edge": 480, "longest_edge": 864}, return_tensors="pt"
        )
        answer = self.detector.to(self.device)(**given.to(self.device))
        found = self.detector_input.post_process_object_detection(answer, _SURE, [size])[0]
        boxes = [
            box.tolist()
            for box, label in zip(found["boxes"], found["labels"], strict=True)
            if names[int(label)] in _MOVING
        ]
        if not boxes:
            return np.zeros(size, bool)
        given = self.outliner_input(images=picture, input_boxes=[boxes], return_tensors="pt")
        outlines = self.outliner.to(self.device)(**given.to(self.device), multimask_output=False).pred_masks
        return self.outliner_input.post_process_masks(outlines.cpu(), [size])[0].any(0)[0].numpy()
