"""The first, middle and last frame of each shot of a script, on one picture.

python benchmarks/contact_sheet.py SCRIPT OUT.png
"""

import sys
from pathlib import Path

import cv2
import numpy as np

import shotverse_core as sv
from shotverse_core.previz import render


def contact_sheet(plan: sv.Trajectory, pass_name: str = "shaded", across: int = 2) -> np.ndarray:
    strips = []
    for index, shot in enumerate(plan.shots):
        wanted = (0, shot.frames // 2, shot.frames - 1)
        frames = [picture.pixels for i, picture in enumerate(render(plan, pass_name, index)) if i in wanted]
        strip = np.pad(np.hstack(frames), ((18, 2), (4, 4), (0, 0)))
        label = f"{index + 1}: {shot.direction}".encode("ascii", "replace").decode()
        cv2.putText(strip, label, (6, 13), cv2.FONT_HERSHEY_SIMPLEX, 0.45, (255, 255, 255), 1, cv2.LINE_AA)
        strips.append(strip)
    strips += [np.zeros_like(strips[0])] * (-len(strips) % across)
    return np.vstack([np.hstack(strips[i : i + across]) for i in range(0, len(strips), across)])


if __name__ == "__main__":
    script, output = sys.argv[1:]
    plan = sv.plan(Path(script).read_text(encoding="utf-8-sig"), size=(320, 184))
    cv2.imwrite(output, contact_sheet(plan)[..., ::-1])
