"""The analyser: the bundled Hungarian one, and those learned from a toy language."""

import pickle
import random
from collections import Counter

import numpy as np
import pytest

from normalizer import AnalysedWord, InputError, Normalizer
from normalizer.formats.modern import TaggedWord
from normalizer.formats.source import Source
from normalizer.grammar.analyser import measured
from normalizer.grammar.automaton import NO_PARSE, parse
from normalizer.numeric.sequences import Alphabet
from normalizer.storage.parameters import load_model
from normalizer.training import train
from normalizer.training.grammar.learning import GrammarLearner
from normalizer.training.grammar.table import Table, read_table
from tests.project.docs import ROOT

ALPHABET = Alphabet("abdeghiíjklmnoprstuvyäö-")
TABLE = """
set V aeiíouäöy
harmony back  /[aou]/
harmony front /[eiíäöy]/
harmony back  /^[^aouäöy]*$/
vary A a ä
confused í=i
tag Nom Case=Nom
tag Ine Case=Ine
tag Ela Case=Ela
tag Ade Case=Ade
open NOUN
type NOUN strong /V$/
type NOUN weak /kkV$/
stem mei me strong PRON front

[word]
epä @NOUN

[strong]
0 . Nom
0 case
+llinen . ADJ

[weak]
0 . Nom
0 case /kk(V)$/k\\1/

[case]
ssA . Ine
stA . Ela
llA . Ade
"""
NOUNS = {"talo": "talo", "kylä": "kylä", "kukka": "kuka", "hílli": "hílli", "lakko": "lakko"}


def table_of(text, tmp_path):
    (path := tmp_path / "grammar.txt").write_text(text, "utf-8")
    return read_table(Source.from_path(path))


def analyses(analyser, words, alphabet=ALPHABET):
    return analyser.describe(alphabet.encode(words.split(",")), alphabet)


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    tagged = Counter({TaggedWord(noun, noun, "NOUN|Case=Nom"): 20 for noun in NOUNS})
    counts = dict.fromkeys(NOUNS, 20)
    for stem in (*NOUNS.values(), "hilli", "metsä"):
        vowel = "ä" if "ä" in stem else "a"
        counts |= {stem + ending + vowel: 20 for ending in ("ss", "st")}
    counts |= {"hilli": 40, "hillilla": 40, "metsä": 20, "metsällä": 20, "ojo": 2}
    table = table_of(TABLE, tmp_path_factory.mktemp("table"))
    return GrammarLearner(table, tagged, counts, (), ALPHABET).analyser({})


def test_an_unseen_form_is_analysed_in_its_stems_harmony(toy):
    assert analyses(toy, "talolla,kylällä,talollä,kylälla,meillä") == [
        *("talo NOUN Ade", "kylä NOUN Ade", None, None, "me PRON Ade")
    ]


def test_the_counts_decide_a_lemmas_type_and_harmony(toy):
    assert analyses(toy, "kukalla,kukkalla,lakkolla,lakolla,híllilla,híllillä") == [
        *("kukka NOUN Ade", None, "lakko NOUN Ade", None, "hílli NOUN Ade", None)
    ]


def test_prefixes_and_derivation_make_new_lemmas(toy):
    assert analyses(toy, "epätalossa,talollinen") == ["epätalo NOUN Ine", "talollinen ADJ"]


def test_a_word_list_gives_new_stems_but_neither_misspellings_nor_stray_words(toy):
    assert analyses(toy, "epämetsästä,hilli,hillissa,ojo") == ["epämetsä NOUN Ela", *[None] * 3]


def test_a_form_of_several_words_is_as_good_as_its_worst(toy):
    forms = "talo kylässä,talo kylässa,,talo,kylässä,talo-kylä"
    assert analyses(toy, forms)[:3] == ["talo NOUN Nom; kylä NOUN Ine", None, None]
    measures = measured(toy, ALPHABET.encode(forms.split(","))).numbers
    assert measures[:, 0].tolist() == [1, 0, 0, 1, 1, 1]
    assert measures[0, 1] == measures[3:5, 1].min()


def test_only_forms_with_one_lemma_and_tag_are_variants(hungarian):
    forms = ["őt", "őtet", "kézzel", "kézvel", "engem", "kézben", "lábbal", "megmond", "elmond"]
    analysis = measured(hungarian.analyser, hungarian.alphabet.encode(forms)).analysis.tolist()
    assert [analysis.index(each) for each in analysis] == [0, 0, 2, 2, 4, 5, 6, 7, 8]


def test_an_analyser_that_has_been_used_can_go_to_a_worker(toy):
    assert analyses(toy, "talossa") == analyses(pickle.loads(pickle.dumps(toy)), "talossa")


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("ssa nowhere", "no class is called 'nowhere'"),
        ("ssa . Inessive", "declares 'Inessive'"),
        ("ssa . /(/", "unterminated"),
        ("ssa . /a/\\2/", "invalid group"),
        ("a,b . *", "2 forms stand for a series of 0"),
        ("0 noun", "leads back to itself"),
        ("stem a,b,c x,y . NOUN", "2 values stand where 1 or 3 belong"),
        ("ssa", "no declaration"),
    ],
)
def test_a_mistake_in_a_table_is_named_with_its_line(tmp_path, line, complaint):
    with pytest.raises(InputError, match=f"line 3.*{complaint}".replace("\\2", "")):
        table_of(f"# Nouns\n[noun]\n{line}\n", tmp_path)


def english():
    verbs = ("walk", "talk", "bark", "mark", "park", "look", "cook", "work")
    endings = {"": "VerbForm=Inf", "ed": "Tense=Past", "ing": "VerbForm=Ger"}
    rows = [(verb + end, verb, "VERB", tag) for verb in verbs for end, tag in endings.items()]
    return [row for row in rows if row[0] != "worked"] * 5


def test_endings_are_learned_where_there_is_no_table():
    tagged = Counter(TaggedWord(form, lemma, f"{u}|{tag}") for form, lemma, u, tag in english())
    alphabet = Alphabet("abcdegiklmnoprtw")
    counts = Counter(row[0] for row in english())
    analyser = GrammarLearner(Table(), tagged, counts, (), alphabet).analyser({})
    assert analyses(analyser, "worked,workd", alphabet) == ["work VERB Tense=Past", None]


def test_training_sets_another_languages_table_aside(tmp_path):
    rows = ["\t".join(("1", f, lemma, u, "_", tag, *"____")) for f, lemma, u, tag in english()]
    (tagged := tmp_path / "tagged.conllu").write_text("\n\n".join(rows))
    pairs = "".join(f"{row[0].replace('w', 'vv')}\t{row[0]}\n" for row in english())
    (tmp_path / "pairs.tsv").write_text(pairs)
    manifest = train(tmp_path / "model", pairs=[tmp_path / "pairs.tsv"], modern=[tagged])
    assert any("grammar.txt is not used" in note for note in manifest.notes)
    best = Normalizer(tmp_path / "model").suggest("vvorked")[0]
    assert (best.form, best.known, best.analysis) == ("worked", True, "work VERB Tense=Past")
    first, second = Normalizer(tmp_path / "model").normalize("vvorked talking", tags=True).units
    assert first.words == (AnalysedWord("worked", "work", "VERB", "Tense=Past"),)
    assert second.words == (AnalysedWord("talking", "talk", "VERB", "VerbForm=Ger"),)


@pytest.mark.parametrize("row", ["walked\twalk\tVERB", "walk\twalk\tVERB", "1\t1\tNUM", "a\tb\tc"])
def test_too_little_tagged_text_gives_a_model_with_no_analyser(tmp_path, row):
    (tagged := tmp_path / "tagged.conllu").write_text(f"1\t{row}" + "\t_" * 6)
    (tmp_path / "pairs.tsv").write_text("vvalk\twalk\nvvalked\twalked\n")
    manifest = train(tmp_path / "model", pairs=[tmp_path / "pairs.tsv"], modern=[tagged])
    assert any("no analyser" in note for note in manifest.notes)
    assert Normalizer(tmp_path / "model").suggest("vvalk")[0].form == "walk"


@pytest.fixture(scope="module")
def hungarian():
    return load_model(ROOT / "models" / "old-hungarian")[0].search


@pytest.mark.parametrize(
    ("form", "analysis"),
    [
        ("mondá", "mond VERB Narr.3Sg.Def"),
        ("mondja", "mond VERB Pres.3Sg.Def"),
        ("kezdetében", "kezdet NOUN Sg.Poss3Sg.Ine"),
        ("mikoron", "mikor ADV Rel"),
        ("ellenem", "ellen PRON Prs.1Sg"),
        ("mondand", "mond VERB Fut.3Sg.Indef"),
        ("mondnak", "mond VERB Pres.3Pl.Indef"),
        ("mondván", "mond ADV Conv"),
        ("mennünk", "megy VERB Inf.1Pl"),
        ("megutáltatik", "megutáltatik VERB Pres.3Sg.Indef"),
        ("történék", "történik VERB Narr.3Sg.Indef"),
        ("tanítsd", "tanít VERB Imp.2Sg.Def"),
        ("ugorni", "ugrik VERB Inf"),
        ("kézvel", "kéz NOUN Sg.Ins"),
        ("kulccsal", "kulcs NOUN Sg.Ins"),
        ("lovakat", "ló NOUN Pl.Acc"),
        ("bokrokban", "bokor NOUN Pl.Ine"),
        ("házaitokban", "ház NOUN Pl.Poss2Pl.Ine"),
        ("legnagyobb", "nagy ADJ Supl.Sg.Nom"),
        ("őtet", "ő PRON Prs.3Sg.Acc"),
        ("énnekem", "én PRON Prs.1Sg.Dat"),
        *((form, None) for form in ("kivánta", "kivánja", "dücsöséges", "küszőbb", "kézek")),
        *((form, None) for form in ("megjegyzes", "közébb", "nek", "nál")),
    ],
)
def test_hungarian(hungarian, form, analysis):
    assert analyses(hungarian.analyser, form, hungarian.alphabet) == [analysis]


def test_the_best_parse_is_the_cheapest_of_all_and_spans_its_word(hungarian):
    chance = random.Random(1)
    parts = ("meg", "el", "vár", "ég", "ház", "at", "ott", "ak", "nak", "é", "ás", "ban", "t", "ó")
    words = ["".join(chance.choices(parts, k=chance.randint(1, 5))) for _ in range(2000)]
    spelled, automaton = hungarian.alphabet.encode(words), hungarian.analyser.automaton
    best, every = parse(automaton, spelled), parse(automaton, spelled, 50)
    assert (best.cost[:, 0] == every.cost.min(axis=1)).all()
    known = np.flatnonzero(best.cost[:, 0] < NO_PARSE)
    assert 100 < len(known) < 1900
    for word in known:
        morphs = best.morphs[word, 0]
        assert best.ends[word, 0, morphs - 1] == len(words[word])
        assert automaton.cost[best.arcs[word, 0, :morphs]].sum() == best.cost[word, 0]
