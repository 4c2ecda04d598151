"""A vision-language model that answers questions about frames, and the paper's four-question rating."""

import re
from collections.abc import Callable, Iterable

import numpy as np
import torch

from .models import device, pretrained, spread

_FRAMES, _LONGEST_ANSWER = 4, 48
QUESTIONS = {
    "motion type": "How well does the kind of camera movement suit the description?",
    "motion duration": "How well does the duration of each camera movement suit the description?",
    "subject emphasis": "How well does the camera keep the subject prominent?",
    "pacing": "How cinematic is the pacing of the shots?",
}


class Watcher:
    def __init__(self, name: str) -> None:
        self.model, self.processor = pretrained(name, "AutoModelForImageTextToText", "AutoProcessor")

    @torch.no_grad()
    def ask(self, frames: np.ndarray, question: str, count: int = _FRAMES) -> str:
        content = [*({"type": "image"} for _ in range(count)), {"type": "text", "text": question}]
        prompt = self.processor.apply_chat_template([{"role": "user", "content": content}], add_generation_prompt=True)
        # Some processors would enlarge each frame and cut it into many tiles.
        whole = {"do_image_splitting": False} if hasattr(self.processor.image_processor, "do_image_splitting") else {}
        inputs = self.processor(text=prompt, images=list(spread(frames, count)), return_tensors="pt", **whole)
        answer = self.model.generate(**inputs.to(device()), max_new_tokens=_LONGEST_ANSWER, do_sample=False)
        text = self.processor.decode(answer[0, inputs["input_ids"].shape[1] :], skip_special_tokens=True)
        return " ".join(text.split())


def ratings(ask: Callable[[np.ndarray, str], str], videos: Iterable[tuple[np.ndarray, str]]) -> dict[str, float | None]:
    """Each question's mean from 1 to 5, over frames and their description. An answer with no number is left out."""
    marks: dict[str, list[int]] = {name: [] for name in QUESTIONS}
    for frames, description in videos:
        for name, question in QUESTIONS.items():
            answer = ask(frames, f"These frames are from a video of: {description}\n{question} Answer 1 (badly) to 5.")
            marks[name] += [int(mark) for mark in re.findall(r"\b[1-5]\b", answer)[:1]]
    return {name: float(np.mean(own)) if own else None for name, own in marks.items()}
