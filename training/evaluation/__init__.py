"""The three tracks, on a dataset's test split."""
