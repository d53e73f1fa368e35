"""Tags in Universal Dependencies' terms, written `VERB|Mood=Ind|Tense=Imp`.

A morph's tag may lack the part of speech. It then adds to the tag of the morphs before it.
"""

from collections.abc import Iterable, Mapping


def merged_tag(tags: Iterable[str]) -> str:
    """A part of speech starts the tag anew, as derivation does, and later features prevail."""
    upos, features = "", dict[str, str]()
    for part in filter(None, "|".join(tags).split("|")):
        if "=" in part:
            features[part.partition("=")[0]] = part
        else:
            upos, features = part, {}
    return "|".join(filter(None, (upos, *sorted(features.values(), key=str.lower))))


def gloss(tag: str, labels: Mapping[str, str]) -> str:
    """The tag with a label for each group of features that has one: `VERB Narr.3Sg.Def`."""
    upos, *features = tag.split("|")
    shown = []
    for label, meaning in labels.items():
        if set(meant := meaning.split("|")) <= set(features):
            shown.append(label)
            features = [each for each in features if each not in meant]
    return f"{upos} {'.'.join(shown + features)}".strip()
