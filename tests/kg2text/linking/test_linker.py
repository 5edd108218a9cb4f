import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg2text.errors import UserError
from kg2text.linking.index import GraphIndex
from kg2text.linking.linker import Link, Linker
from kg2text.linking.matchers import WordMoverMatcher


def linker(*names, **settings):
    return Linker(GraphIndex.build((name,) for name in names), **settings)


@pytest.mark.parametrize(
    ("keyword", "name", "method"),
    [
        ("PEPTIC\u00a0 Ulcer", "peptic ulcer", "exact"),
        ("ＩｇＡ肾病", "iga肾病", "exact"),
        ("Me\u0301nie\u0300re", "Ménière", "exact"),
        ("rheumatoid arthritis", "Arthritis, Rheumatoid", "variant"),
        ("Anemia, Hemolytic, Autoimmune", "autoimmune haemolytic anaemias", "variant"),
        ("type II diabetes mellitus", "Diabetes Mellitus, Type 2", "variant"),
        ("diabetes mellitus type 2", "Diabetes Mellitus, Type 2", "variant"),
        ("neuropathies", "Neuropathy", "variant"),
        ("headaches", "Headache", "variant"),
        ("psychosis", "Psychoses", "variant"),
        ("viruses", "virus", "variant"),
        ("renal calculus", "Renal Calculi", "variant"),
        ("NSAIDs", "NSAID", "variant"),
        ("PEPTIC ULCERS", "peptic ulcer", "variant"),
        ("aids vaccine", "AIDS Vaccines", "variant"),
        ("β-内酰胺", "β内酰胺", "variant"),
        ("Meniere’s disease", "Ménière Disease", "variant"),
        ("gall stones", "Gallstone", "variant"),
        ("β-blockers", "beta blocker", "variant"),
        ("vitamin B12", "Vitamin B 12", "variant"),
        ("proton pump inhibitors (PPIs)", "Proton Pump Inhibitor", "variant"),
        ("维 a 酸", "维a酸", "variant"),
        ("omeprazol", "omeprazole", "rapidfuzz"),
        ("omeprazle", "omeprazole", "rapidfuzz"),
        ("amoxicilin", "amoxicillin", "rapidfuzz"),
        ("cefalotin", "cephalothin", "rapidfuzz"),
        ("quadriplegic", "quadriplegia", "rapidfuzz"),
        ("pulmonary hypertention", "Hypertension, Pulmonary", "rapidfuzz"),
        ("hypertensive", "hypertension", "rapidfuzz"),
        ("类风湿性关节炎", "类风湿关节炎", "rapidfuzz"),
        ("代谢综合症", "代谢综合征", "rapidfuzz"),
    ],
)
def test_what_links(keyword, name, method):
    link = linker(name, "unrelated").link(keyword)
    assert (link.entity, link.method) == (name, method)
    assert (link.score < 1) == (method == "rapidfuzz")


DIFFERENT = {
    "opposites": "hypertension/hypotension; abduction/adduction; macrocytic/microcytic; 高血压/低血压",
    "negations": "symptomatic/asymptomatic; hodgkin/non-hodgkin; 小细胞肺癌/非小细胞肺癌",
    "series": "type 1 diabetes/type 2 diabetes; factor VIII/factor VII; 乙型肝炎/丙型肝炎",
    "letters": "hepatitis B/hepatitis C; vitamin D/vitamin D3; α-receptor/β-receptor; L-dopa/D-dopa",
    "numbers": "1,2-butanediol/12-butanediol; 1.5 mg/15 mg; .5 mg/5 mg; -5 degrees/5 degrees",
    "signs": "CD4+ cells/CD4- cells; HER2- cancer/HER2 cancer; (+)-carvone/(-)-carvone",
    "drugs": "prednisone/prednisolone; albuterol/mabuterol; citalopram/escitalopram; 泼尼松/泼尼松龙",
    "chemistry": "nitrate/nitrite; dimethylamine/diethylamine; homocysteine/homocystine; silicon/silicone",
    "one letter": "dysphagia/dysphasia; colostomy/colotomy; renal cyst/dental cyst; 颈动脉/胫动脉",
    "scope": "hepatitis/acute hepatitis; lupus/lupus nephritis; 皮肤/皮肤病; 关节炎/膝关节炎",
    "order": "left-to-right shunt/right-to-left shunt; keratin/creatin; 肺炎支原体/支原体肺炎",
    "false plurals": "PET/Pets; AIDS/aid; protein S/proteins; Mycoplasma pneumoniae/Pneumonia, Mycoplasma",
    "adjectives": "diuretic/diuresis; analgesic/analgesia; oral hypoglycemics/oral hypoglycemia",
    "kinds of drug": "hypoglycemic/hypoglycemia; cycloplegic/cycloplegia; uricosuric/uricosuria",
    "acronyms": "iNOS/iNO; CRPS type 1/CRP type 1; CRPS I/CRP I; AIDS vaccines/aid vaccine",
    "false numerals": "trisomy X/trisomy 10; X染色体/10染色体; iron ion (II)/iron ion",
    "doses and signs": "1,5 mg/1-5 mg; HER2-乳腺癌/HER2乳腺癌; Rh-血型/Rh血型",
    "false British": "hypoergic/hypergic; hypoerythremia/hyperythremia",
    "swaps": "peroperative/preoperative; infraction/infarction; complaint/compliant",
    "sounds": "clotting/clothing; Cockayne/cocaine; tracing/tracking; benzyne/benzine",
    "false particles": "皮肤性病学/皮肤病学; 高危性行为/高危行为; 基因型检测/基因检测; 心脏病/心病",
}


@pytest.mark.parametrize("matcher", ["auto", "wmd"])
@pytest.mark.parametrize("kind", DIFFERENT)
def test_what_never_links_at_any_threshold(kind, matcher):
    for pair in DIFFERENT[kind].split("; "):
        for keyword, name in (pair.split("/"), pair.split("/")[::-1]):
            assert linker(name, matcher=matcher, threshold=0).link(keyword) is None, pair


def test_without_guards_the_score_decides():
    # Ten letters in common, in names of twelve and eleven.
    assert linker("hypotension", guards=False).link("hypertension") == Link(
        "hypertension", "hypotension", round(20 / 23, 4), "rapidfuzz"
    )
    assert linker("hypotension", guards=False, threshold=0.9).link("hypertension") is None


def test_a_word_that_the_graph_uses_is_no_misspelling():
    assert linker("crystalline").link("crystallin")
    assert linker("crystalline", "alpha crystallin").link("crystallin") is None


def test_a_tie_gives_no_link_unless_number_settles_it():
    assert linker("vincristine", "vincrystin").link("vinkristine").entity == "vincristine"
    assert linker("vincristine", "vinkrystine").link("vinkristine") is None
    assert linker("beta blocker", "beta blockers").link("β-blockers").entity == "beta blockers"
    twins = GraphIndex.build([("1",), ("2",)], {"1": "Cold", "2": "cold"})
    assert Linker(twins).link("cold") is None


def test_exact_and_variants_stop_early():
    found = {
        matcher: [bool(linker("omeprazole", matcher=matcher).link(k)) for k in ("omeprazoles", "omeprazol")]
        for matcher in ("exact", "variants")
    }
    assert found == {"exact": [False, False], "variants": [True, False]}


@pytest.mark.parametrize(
    "settings", [{"matcher": "fuzzy"}, {"threshold": 70}, {"matcher": "exact", "guards": False}]
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(UserError):
        linker("a", **settings)


def test_word_movers_similarity_agrees_with_gensim():
    texts = ["高血压患者血压升高", "低血压患者头晕", "糖尿病患者血糖升高"] * 20
    matcher = WordMoverMatcher(texts)
    distance = matcher.embeddings.wmdistance(list("高血压"), list("低血糖患者"))
    assert matcher("高 血 压", "低 血 糖 患 者") == pytest.approx(1 / (1 + distance), abs=1e-5)
    assert matcher("高 血 压", "压 血 高") == pytest.approx(1)
    assert matcher("肺 癌 血", "血") < 0.7  # gensim would drop the unseen characters, and see no difference.
    assert WordMoverMatcher(texts)("高 血", "低 糖") == matcher("高 血", "低 糖")


NAMES = st.text(st.sampled_from("asSie-,.'( )+1β性症\u200b") | st.characters(), min_size=1, max_size=10)


@given(st.lists(NAMES, min_size=1, max_size=4), NAMES, st.booleans())
def test_any_name_links_to_itself_and_nothing_crashes(names, keyword, guards):
    for matcher in ("rapidfuzz", "wmd"):
        found = linker(*names, matcher=matcher, guards=guards)
        assert found.link(names[0]).entity == names[0]
        found.link(keyword)
        found.suggest(keyword)
