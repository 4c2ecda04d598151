"""A plan with its edits, and the ways in which operations read and change them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any

from ..errors import ShotVerseError
from ..trajectory import Key, Shot, Subject, Trajectory
from ..trajectory.edits import Edits, ShotEdit, SubjectEdit, apply_edits
from ..trajectory.edits.apply import anchors_of
from ..trajectory.edits.state import Camera
from ..trajectory.fitting import fit_keys

_LABEL_CHARACTERS = 80


@dataclass(frozen=True)
class Session:
    plan: Trajectory
    edits: Edits

    @cached_property
    def result(self) -> Trajectory:
        return apply_edits(self.plan, self.edits)

    def index(self, shot_id: str) -> int:
        ids = [shot.id for shot in self.result.shots]
        if shot_id not in ids:
            raise ShotVerseError("That shot is no longer in the plan; choose another.")
        return ids.index(shot_id)

    def shot(self, shot_id: str) -> Shot:
        return self.result.shots[self.index(shot_id)]

    def subject(self, name: str) -> Subject:
        for subject in self.result.stage.subjects:
            if subject.id == name:
                return subject
        raise ShotVerseError("That subject is no longer on the stage; choose another.")

    def edit(self, shot_id: str) -> ShotEdit:
        return self.edits.shots.get(shot_id, ShotEdit())

    def camera(self, shot_id: str) -> Camera:
        """The shot's keys as the artist sees them, each with an aim."""
        shot, stored = self.shot(shot_id), self.edit(shot_id).camera
        if shot.keys and shot.keys[0].aim:
            return Camera(keys=shot.keys, subject=shot.subject, tracking=shot.tracking)
        if stored and shot.dense:
            return stored
        steady = self.result.replace(stage={}, shots=[shot.replace(shake=0, subject=None)])
        keys = fit_keys(*steady.cameras(0), self.result.size[0])
        return Camera(keys=keys, fitted=keys if shot.dense else ())

    def anchored(self, shot_id: str, camera: Camera) -> Camera:
        """The camera with its subject's present place recorded."""
        if camera.subject is None:
            return camera.replace(anchors=())
        marks = self.result.marks(camera.subject, self.index(shot_id))
        return camera.replace(anchors=anchors_of(self.subject(camera.subject), marks, camera.keys))

    def with_keys(self, shot_id: str, keys: Sequence[Key], **changes: Any) -> "Session":
        camera = self.camera(shot_id).replace(keys=tuple(keys), anchors=(), **changes)
        return self.with_shot(shot_id, camera=self.anchored(shot_id, camera))

    def with_shot(self, shot_id: str, **changes: Any) -> "Session":
        label = self.shot(shot_id).caption[:_LABEL_CHARACTERS]
        return self.with_shot_edit(shot_id, self.edit(shot_id).replace(label=label, **changes))

    def with_shot_edit(self, shot_id: str, edit: ShotEdit | None) -> "Session":
        shots = {key: value for key, value in (self.edits.shots | {shot_id: edit}).items() if value}
        return self.with_edits(shots=shots)

    def with_subject_edit(self, name: str, edit: SubjectEdit | None) -> "Session":
        subjects = {key: value for key, value in (self.edits.subjects | {name: edit}).items() if value}
        return self.with_edits(subjects=subjects)

    def with_edits(self, **changes: Any) -> "Session":
        return Session(self.plan, self.edits.replace(**changes))

    def with_new_shot(self, after: str, edit: ShotEdit) -> tuple["Session", str]:
        taken = {*self.edits.shots, *self.edits.order, *(shot.id for shot in self.plan.shots)}
        shot_id = next(name for number in count(1) if (name := f"added-{number}") not in taken)
        order = [shot.id for shot in self.result.shots]
        order.insert(self.index(after) + 1, shot_id)
        return self.with_shot_edit(shot_id, edit.replace(added=True)).with_edits(order=order), shot_id
