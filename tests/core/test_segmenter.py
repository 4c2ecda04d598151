import cv2
import numpy as np
import pytest
from skimage import data

from shotverse_core.calibration.segmenter import Segmenter
from shotverse_core.errors import ShotVerseError


def test_sam_2_outlines_a_person_and_leaves_the_background():
    try:
        segmenter = Segmenter("cpu")
    except ShotVerseError as error:
        pytest.skip(str(error))
    # NASA's portrait of Eileen Collins, in the public domain, as scikit-image ships it.
    mask = segmenter.moving(data.astronaut())
    face, suit, flag, shuttle = mask[90:160, 190:260], mask[300:400, 100:300], mask[:150, :90], mask[:200, 380:470]
    assert min(face.mean(), suit.mean()) > 0.9 and max(flag.mean(), shuttle.mean()) < 0.05
    assert not segmenter.moving(cv2.cvtColor(np.asarray(data.brick()), cv2.COLOR_GRAY2RGB)).any()
