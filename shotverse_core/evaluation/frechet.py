"""The Fréchet distance between two sets of features, which for videos is FVD."""

import numpy as np


def frechet_distance(real: np.ndarray, made: np.ndarray) -> float:
    """Rows are samples, two or more each."""
    a, b = ((rows - rows.mean(0)) / np.sqrt(len(rows) - 1) for rows in (real.astype(float), made.astype(float)))
    # The trace of the root of the covariances' product, without the root of a singular matrix.
    shared = np.linalg.svd(a @ b.T, compute_uv=False).sum()
    return float(np.square(real.mean(0) - made.mean(0)).sum() + np.square(a).sum() + np.square(b).sum() - 2 * shared)
