"""A small composed corpus: modern sentences, and a scribe who spells them by fixed habits."""

import random

STEMS = [
    "kert",
    "szem",
    "kéz",
    "szék",
    "víz",
    "szív",
    "kép",
    "név",
    "fény",
    "hely",
    "test",
    "szél",
    "kincs",
    "kenyér",
    "ember",
    "ég",
]
ENDINGS = ["", "ben", "nek", "hez", "ek", "et", "re", "ből"]
VERBS = ["néz", "kér", "keres", "vesz", "ismer", "szeret"]
HABITS = [
    ("sz", "Z"),
    ("cs", "C"),
    ("k", "c"),
    ("v", "u"),
    ("é", "ee"),
    ("í", "y"),
    ("ő", "ew"),
    ("Z", "z"),
    ("C", "ch"),
]
UNSEEN = ["szívhez", "kincsből", "kenyérnek", "székre"]
"""Words that the corpus never has, though it has their stems and endings."""


def scribe(word):
    for modern, original in HABITS:
        word = word.replace(modern, original)
    return word


def pairs(sentences=150, seed=0):
    """The scribe writes `meg` apart from its verb, and `es` for both *és* and *is*."""
    chance = random.Random(seed)
    nouns = [stem + ending for stem in STEMS for ending in ENDINGS if stem + ending not in UNSEEN]
    for _ in range(sentences):
        first, second, verb = chance.choice(nouns), chance.choice(nouns), chance.choice(VERBS)
        yield scribe(first), first
        if chance.random() < 0.5:
            yield from [("es", "és"), ("az", "az"), (scribe(second), second)]
        else:
            yield "es", "is"
        yield f"meg {scribe(verb)}", f"meg{verb}"
        yield ".", "."


def write_pairs(path, listed):
    path.write_text("".join(f"{old}\t{new}\n" for old, new in listed), "utf-8")
    return path
