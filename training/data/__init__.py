"""The dataset format, and the two sources that fill it."""
