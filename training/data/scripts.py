"""Random scripts, each shot with a subject, a size and up to two stated moves."""

import random

SHOT_RATIO = {2: 6, 3: 3, 4: 1}
_PLACES = ("A street", "A kitchen", "A forest", "A beach", "An office", "A desert", "A park", "A harbour", "A barn")
_TIMES = ("at dawn", "at night", "in the rain", "at noon", "in winter", "at dusk", "in fog")
_CAST = (
    "a woman",
    "a man",
    "a girl",
    "a boy",
    "a soldier",
    "a chef",
    "a dog",
    "a horse",
    "a statue",
    "a car",
    "a robot",
)
_SIZES = ("Wide shot", "Full shot", "Medium shot", "Medium close-up", "Close-up", "Low angle", "High angle", "A view")
_PACES = ("", "", "", "slowly ", "smoothly ", "quickly ", "gently ", "steadily ")
_SIDES = (("left", "to the left", "leftward"), ("right", "to the right", "rightward"))
_HEIGHTS = (("up", "upward"), ("down", "downward"))
# For each axis, the ways to say each of its two directions. A verb's ending goes where the brace is.
_MOVES = {
    "pan": [[f"pan{{}} {way}" for way in side] for side in _SIDES],
    "truck": [[f"{verb}{{}} {way}" for verb in ("truck", "move", "slide", "track") for way in side] for side in _SIDES],
    "orbit": [[f"{verb}{{}} {side[0]}" for verb in ("orbit", "arc", "circle")] for side in _SIDES],
    "tilt": [[f"tilt{{}} {way}" for way in height] for height in _HEIGHTS],
    "pedestal": [
        [f"{verb}{{}} {way}" for verb in ("pedestal", "move", "crane") for way in height] + [f"{alone}{{}}"]
        for height, alone in zip(_HEIGHTS, ("rise", "descend"), strict=True)
    ],
    "dolly": [
        ["push{} in", "dolly{} in", "dolly{} forward", "move{} forward", "move{} closer"],
        ["pull{} back", "pull{} out", "dolly{} out", "dolly{} backward", "move{} backward"],
    ],
    "zoom": [["zoom{} in"], ["zoom{} out"]],
    "roll": [["roll{} clockwise"], ["roll{} counterclockwise"]],
}
_STILL = ("The camera is static.", "The camera stays still.", "Locked-off shot.", "The camera remains fixed.")


def random_script(seed: int, number: int) -> str:
    chance = random.Random(f"{seed} {number}")
    (count,) = chance.choices([1, *SHOT_RATIO], [3, *SHOT_RATIO.values()])
    subject = chance.choice(_CAST)
    scene = f"{chance.choice(_PLACES)} {chance.choice(_TIMES)}."
    shots = [f"Shot {i + 1} ({chance.randint(2, 5)}s): {_shot(chance, subject)}" for i in range(count)]
    return "\n".join([scene] * (count > 1 or chance.random() < 0.3) + shots)


def _shot(chance: random.Random, subject: str) -> str:
    sentences = [f"{chance.choice(_SIZES)} of {subject}.", _camera(chance)]
    chance.shuffle(sentences)
    return " ".join(sentences)


def _camera(chance: random.Random) -> str:
    if chance.random() < 0.08:
        return chance.choice(_STILL)
    axes = chance.sample(list(_MOVES), chance.choice((1, 1, 2)))
    if "orbit" in axes and {"pan", "truck"} & {*axes}:  # an orbit is a truck and a pan already
        axes = ["orbit"]
    phrases = [chance.choice(chance.choice(_MOVES[axis])) for axis in axes]
    if chance.random() < 0.25 and all(" " in phrase for phrase in phrases):  # a bare "Rise." may be the actor's
        return f"{chance.choice(_PACES)}{' and '.join(phrase.format('') for phrase in phrases)}.".capitalize()
    moves = chance.choice((" and ", " as it ", " while it ")).join(phrase.format("s") for phrase in phrases)
    return f"The camera {chance.choice(_PACES)}{moves}.".replace("dollys", "dollies").replace("pushs", "pushes")
