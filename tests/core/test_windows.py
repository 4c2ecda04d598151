from hypothesis import example, given
from hypothesis import strategies as st

from shotverse_core.controller.windows import split_into_windows


@given(st.integers(1, 700), st.integers(4, 30).map(lambda n: 4 * n + 1), st.sampled_from([1, 9]))
@example(81, 81, 9)
@example(82, 81, 9)
def test_windows_cover_each_frame_once_and_fit_the_model(frames, longest, overlap):
    windows = split_into_windows(frames, longest, overlap)
    kept = [frame for w in windows for frame in range(w.start + w.overlap, w.start + w.overlap + w.fresh)]
    assert kept == list(range(frames))
    assert all(w.length % 4 == 1 and w.overlap + w.fresh <= w.length <= longest and w.fresh for w in windows)
    assert (len(windows) == 1) == (frames <= longest)
