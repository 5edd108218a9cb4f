"""The linker and the checker must agree on which words are variants of each other."""

import pytest

from kg2text import Example
from kg2text.faithfulness import KnownNames, Support
from kg2text.generation.lexicon import TrainingLexicon, words_of
from kg2text.linking.index import GraphIndex
from kg2text.linking.linker import Linker
from kg2text.runs.folder import RunSetup


def both_ways(table):
    pairs = [pair.split("/") for line in table.strip().splitlines() for pair in line.strip().split("; ")]
    return [(a, b) for a, b in pairs] + [(b, a) for a, b in pairs]


def links(name, written):
    return Linker(GraphIndex.build([(name,)]), "variants").link(written) is not None


def check(name, written):
    return Support(Example(entities=[name]), KnownNames([name, written])).check(f"We saw {written} there.")


VARIANTS = """
    ulcers/ulcer; therapies/therapy; calories/calorie; patches/patch; headaches/headache; rashes/rash
    abscesses/abscess; crevasses/crevasse; reflexes/reflex; tomatoes/tomato; shoes/shoe; toes/toe
    viruses/virus; sinuses/sinus; causes/cause; abuses/abuse; lenses/lens; irises/iris; gases/gas
    metastases/metastasis; psychoses/psychosis; analyses/analysis; theses/thesis; diseases/disease
    children/child; women/woman; men/man; feet/foot; teeth/tooth; mice/mouse
    vertebrae/vertebra; larvae/larva; calculi/calculus; thrombi/thrombus; fungi/fungus; bronchi/bronchus
    NSAIDs/NSAID; SSRIs/SSRI; ICUs/ICU
    randomised trial/randomized trials; immunisation/immunization; ionising radiation/ionizing radiation
    anaemia/anemia; oedema/edema; diarrhoea/diarrhea; faeces/feces; anaesthesia/anesthesia
    tumours/tumor; behavioural therapy/behavioral therapy; centres/center; sulphate/sulfate
    type II diabetes/type 2 diabetes; type I diabetes/type 1 diabetes; factor V Leiden/factor 5 Leiden
    factor VIII/factor 8; angiotensin II/angiotensin 2; collagen I/collagen 1; nerve XII/nerve 12
    type I diabetes mellitus/Diabetes Mellitus, Type 1; Ⅰ型糖尿病/1型糖尿病
    β-blockers/beta blocker; PKC δ/PKC delta; Ménière's disease/Meniere disease; gall stones/gallstone
"""
DIFFERENT = """
    hypoergic/hypergic; poets/pets; trisomy X/trisomy 10; factor VII/factor VIII
    lactose/lactase; Louise/Louis; tense/ten; thesis/these; Mycoplasma pneumoniae/Mycoplasma pneumonia
    α-receptor/β-receptor; type I diabetes/type 2 diabetes
"""


@pytest.mark.parametrize(("name", "written"), both_ways(VARIANTS))
def test_what_the_linker_joins_the_checker_accepts(name, written):
    assert links(name, written)
    assert not check(name, written)


@pytest.mark.parametrize(("name", "written"), both_ways(DIFFERENT))
def test_neither_joins_other_words(name, written):
    assert not links(name, written)
    assert check(name, written).missing_entities == (name,)


@pytest.mark.parametrize(
    ("name", "written"), both_ways("fibre/fibers; randomise/randomize; A.I./AI; TNF-α/TNF alpha")
)
def test_the_checker_is_the_looser_of_the_two(name, written):
    assert not check(name, written)


def test_the_wordings_of_a_stored_run_still_match():
    # Each word with the key that version 1 of the run format stored for it.
    stored = {
        "children": "children",
        "diagnosis": "diagnosis",
        "organized": "organized",
        "movies": "movy",
        "goes": "go",
        "causes": "cause",
        "является": "iavliaetsia",
    }
    lexicon = TrainingLexicon.of_run(
        None, RunSetup({}, {}, {}, {"names": [], "wordings": {"r": list(stored.values())}})
    )
    assert set(words_of(" ".join(stored))) <= set(lexicon.wordings["r"])
