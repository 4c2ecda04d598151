"""The forms in which people write scripts, one module each. A reader gives None for another form."""

from ..draft import Draft
from ..tokens import normalise
from .headed import read_headed
from .holocine import read_holocine
from .prose import read_prose
from .screenplay import read_screenplay
from .structured import read_json


def split(text: str) -> Draft:
    if draft := read_json(text):
        return draft
    text = normalise(text)
    return read_holocine(text) or read_headed(text) or read_screenplay(text) or read_prose(text)
