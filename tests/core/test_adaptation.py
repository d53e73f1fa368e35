from importlib.metadata import version

import pytest

from normalizer import InputError


def chance(nz, word, form, adaptation):
    listed = nz.suggest(word, n=20, adaptation=adaptation)
    return sum(each.probability for each in listed if each.form == form)


@pytest.mark.parametrize("form", ["fúl", "egészen más", "Ωμέγα"])
def test_a_confirmed_form_comes_first_and_a_retracted_one_is_forgotten(nz, form):
    before, adaptation = nz.normalize("az fwl"), nz.adaptation()
    adaptation.confirm("fwl", form)
    assert nz.normalize("az fwl", adaptation=adaptation).text == f"az {form}"
    assert nz.normalize("az fwl") == before
    adaptation.retract("fwl", form)
    assert nz.normalize("az fwl", adaptation=adaptation) == before


def test_confirmations_carry_over_to_other_words_spelled_the_same_way(nz):
    taught, other = nz.adaptation(), nz.adaptation()
    taught.confirm_all([("zaz", "záz"), ("zemel", "zemel"), ("zold", "zöld"), ("zarua", "zárva")])
    other.confirm_all(
        [("zaz", "száz"), ("zemel", "személy"), ("zold", "szóld"), ("zarua", "szarva")]
    )
    assert chance(nz, "zarat", "zárat", taught) > chance(nz, "zarat", "zárat", other)


def test_a_correction_is_offered_for_variants_of_the_spelling_until_it_is_retracted(nz):
    adaptation = nz.adaptation()
    adaptation.confirm_all([("gaaſpaar", "boldizsár"), ("ygen", "igen")])
    assert chance(nz, "gaspar", "Boldizsár", adaptation) > 0.05
    adaptation.retract("gaaſpaar", "boldizsár")
    assert chance(nz, "gaspar", "Boldizsár", adaptation) == 0


def test_a_letter_that_the_model_never_saw_is_learned(nz):
    adaptation = nz.adaptation()
    adaptation.confirm_all([("þeretet", "szeretet"), ("þolga", "szolga")])
    assert nz.suggest("þegeny", adaptation=adaptation)[0].form == "szegény"


def test_a_confirmed_join_is_made_again(nz):
    adaptation = nz.adaptation()
    assert len(nz.normalize("ygen hogy").units) == 2
    adaptation.confirm("ygen hogy", "igenhogy")
    assert nz.normalize("ygen hogy", adaptation=adaptation).text == "igenhogy"


def test_the_order_of_confirmations_does_not_matter(nz):
    pairs = [("zaz", "száz"), ("fwl", "fül"), ("fwl", "fúl"), ("fwl", "fül"), ("ewt", "őt")]
    together, singly = nz.adaptation(), nz.adaptation()
    together.confirm_all(pairs)
    for pair in reversed(pairs):
        singly.confirm(*pair)
    text = "ewt fwl zazad"
    assert nz.normalize(text, adaptation=together) == nz.normalize(text, adaptation=singly)


def test_a_documents_own_habits_inform_a_doubtful_word(nz):
    z_as_sz, z_as_z = nz.adaptation(), nz.adaptation()
    z_as_sz.observe(["zent", "zolga", "zeretet", "zabad", "zegeny", "zamar", "zallas", "zakal"])
    z_as_z.observe(["szent", "szolga", "szeretet", "szabad", "zsoltar", "zold", "zaszlo", "zarua"])
    assert chance(nz, "zarat", "zárat", z_as_z) > chance(nz, "zarat", "zárat", z_as_sz)


def test_an_adaptation_belongs_to_its_normalizer(nz, toy):
    with pytest.raises(InputError, match="another normalizer"):
        nz.suggest("ygen", adaptation=toy.adaptation())


def test_the_signature_names_the_code_and_the_corrections_that_stand(nz):
    first, second, plain = nz.adaptation(), nz.adaptation(), nz.signature()
    assert f"version:{version('old-hungarian-normalizer')}+" in plain
    first.confirm_all([("fwl", "fúl"), ("ewt", "őt")])
    second.confirm_all([("ewt", "őt"), ("fwl", "Fúl")])
    assert len({plain, *(nz.normalize("a", adaptation=a).signature for a in (first, second))}) == 3
    second.retract("fwl", "Fúl")
    second.confirm("fwl", "fúl")
    assert nz.signature(adaptation=first) == nz.signature(adaptation=second)
    second.observe(["zent"])
    assert nz.signature(adaptation=first) != nz.signature(adaptation=second)
