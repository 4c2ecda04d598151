"""The one exception that input can cause."""


class ShotVerseError(ValueError):
    """Bad input. The message is one sentence that names the cause and the remedy."""
