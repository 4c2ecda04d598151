"""ComfyUI's own Depth Anything 3 as a network for calibration."""

from typing import Any

import numpy as np

from ..shotverse_core import ShotVerseError
from ..shotverse_core.calibration.job import Estimate, Network
from .render.sampling import to_images

_RESOLUTION, _FIT = 504, "upper_bound_resize"


def da3_network(model: Any) -> Network:
    from comfy.ldm.depth_anything_3.preprocess import compute_target_size
    from comfy_extras.nodes_depth_anything_3 import DA3Inference

    # Without a camera head it would give every picture the same pose.
    if getattr(model.model.diffusion_model, "cam_dec", None) is None:
        raise ShotVerseError("This Depth Anything 3 model gives no cameras; load the Small or Base one.")

    def network(pictures: np.ndarray) -> Estimate:
        mode = {"mode": "multiview", "ref_view_strategy": "saddle_balanced", "pose_method": "cam_dec"}
        geometry = DA3Inference.execute(model, to_images(pictures), _RESOLUTION, _FIT, mode).result[0]
        w2c = np.tile(np.eye(4), (len(pictures), 1, 1))
        w2c[:, :3] = geometry["extrinsics"][0, :, :3].numpy()
        # The depth is scaled back to the pictures' size, but the lens is left at the size that the model saw.
        width = compute_target_size(*pictures.shape[1:3], _RESOLUTION, _FIT)[1]
        return Estimate(
            np.linalg.inv(w2c), geometry["intrinsics"][0, :, 0, 0].numpy() / width, geometry["depth"].numpy()
        )

    return network
