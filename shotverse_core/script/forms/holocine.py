"""HoloCine's tags: [global caption] G [per shot caption] S1 [shot cut] S2."""

import re

from ..draft import Draft, DraftShot

_GLOBAL, _FIRST, _CUT = (
    re.compile(rf"\[\s*{words}\s*\]", re.IGNORECASE)
    for words in (r"global[\s_-]*caption", r"per[\s_-]*shot[\s_-]*caption", r"shot[\s_-]*cut")
)
_COUNT = re.compile(r"this\s+scene\s+contains\s+\d+\s+shots?\s*\.?", re.IGNORECASE)


def read_holocine(text: str) -> Draft | None:
    if not (_FIRST.search(text) or _CUT.search(text)):
        return None
    *scene, body = _FIRST.split(_GLOBAL.sub("", text), maxsplit=1)
    shots = _CUT.split(body)
    if not shots[-1].strip():
        shots.pop()
    return Draft("HoloCine tags", _COUNT.sub("", "".join(scene)), tuple(map(DraftShot, shots)))
