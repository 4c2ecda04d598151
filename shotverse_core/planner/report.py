"""What the planner understood, shot by shot, for the artist to check."""

import numpy as np

from ..script import Script
from ..trajectory import Trajectory
from ..trajectory.geometry import GATE_MM, UP, project

_EXCERPT = 90


def describe(trajectory: Trajectory, script: Script, compromises: list[list[str]], notes: list[str]) -> str:
    t = trajectory
    cast = ", ".join(f"{s.id} ({s.form}, {s.size[1]:.3g} m)" for s in t.stage.subjects)
    lines = [
        f"{len(t.shots)} shot{'s' * (len(t.shots) > 1)} read from {script.form}: {t.frames} frames, "
        f"{t.frames / t.fps:.1f} s at {t.fps:g} fps, {t.size[0]}x{t.size[1]}.",
        f"On stage: {cast or 'nothing but the set'}.",
        *(f"Not used, from the scene's caption: {words}" for words in script.unused),
        *notes,
    ]
    for number, (shot, written, start) in enumerate(zip(t.shots, script.shots, [0, *t.cuts], strict=True), 1):
        caption = shot.caption if len(shot.caption) <= _EXCERPT else shot.caption[:_EXCERPT] + "…"
        if not shot.direction:
            lines += [
                "",
                f"Shot {number}, frames {start}-{start + shot.frames - 1}: {caption}",
                _in_view(t, number - 1),
            ]
            continue
        lenses = " to ".join(dict.fromkeys(f"{key.lens:.0f}" for key in (shot.keys[0], shot.keys[-1])))
        read = "; ".join(dict.fromkeys(f'"{words}" = {meaning}' for words, meaning in written.reading.evidence))
        lines += [
            "",
            f"Shot {number}, frames {start}-{start + shot.frames - 1}, {lenses} mm: {caption}",
            f"  @camera {shot.direction}",
            f"  Read: {read}" if read else "  Read: no camera words, so the planner chose.",
            *(f'  Not used: "{words}"' for words in dict.fromkeys(written.reading.unused)),
            *(f"  Best that was found: {words}." for words in compromises[number - 1]),
        ]
    return "\n".join(lines)


def _in_view(t: Trajectory, index: int) -> str:
    """Borrowed cameras cannot turn to a subject, so the artist is told who is in their picture."""
    (c2w, K), shares = t.cameras(index), []
    for moving in t.motions(index):
        body = moving.positions[:, None] + UP * moving.subject.size[1] * np.array([[0.2], [0.5], [0.9]])
        pixels, depths = project(body, c2w, K)
        seen = np.any((depths > 0) & np.all((pixels > 0) & (pixels < t.size), axis=-1), axis=1)
        shares.append(f"{moving.subject.id} {seen.mean():.0%}")
    return f"  Given camera, {K[0, 0, 0] * GATE_MM / t.size[0]:.0f} mm. In view: {', '.join(shares) or 'the set'}."
