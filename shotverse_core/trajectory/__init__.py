"""The value that passes through every node, and its geometry.

World: right-handed, Y up, metres, floor at y = 0.
Pose: 4x4 camera-to-world with OpenCV axes (x right, y down, z forward).
Lens: pixels in `K`; millimetres on a gate 36 mm wide everywhere else.
Facing: degrees about Y; 0 looks along +Z and 90 along +X.
Time: frames count from 0 and a cut is the first frame of the new shot. Within a shot, `at` runs from 0 on
its first frame to 1 on its last, so keys and waypoints survive a change of length or frame rate.
"""

from .conform import conform
from .shot import DensePath, Key, Shot
from .stage import Cloud, Prop, Stage, Subject, Waypoint
from .value import Trajectory

__all__ = ["Cloud", "DensePath", "Key", "Prop", "Shot", "Stage", "Subject", "Trajectory", "Waypoint", "conform"]
