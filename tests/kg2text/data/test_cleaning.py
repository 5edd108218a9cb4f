import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg2text.data.cleaning import clean_text
from kg2text.data.readers.pubtator import parse_pubtator


@pytest.mark.parametrize(
    "text",
    [
        "5 µg (12%) ± 0.3 of Casodex®, Losec™ © 2001 at 37 °C, ≥ 10⁵ × ½",
        "p<0.05 and n>3",
        "a<b and c>d, x<y>z, 0.05<p>0.01, age<a and n=3 or p>0.1, i<n k=2>1",
        "Apoe<tm1Unc> mice, <LOD, A->B, <5 mg>",
        "R&D, dose&times, AT&T; &notit; #1 *P",
        "3 ♀ and 2 ♂, A ↔ B, ↑ ▪ ✔ ★",
        "塞来昔布治疗疼痛（＜5%）。",
        "می\u200cخواهم",
    ],
)
def test_meaning_stays(text):
    assert clean_text(text) == text


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("<i>H. pylori</i> and CO<sub>2</sub>, p<0.05 and <B>n</B>>3", "H. pylori and CO2, p<0.05 and n>3"),
        ("10<sup>5</sup>, 10<sup>-3</sup>, 2<sup>n</sup>", "10^5, 10^-3, 2^n"),
        ("<b>10</b><SUP> <i>5</i></SUP>", "10^5"),
        ("the 5<sup>th</sup> m<sup>2</sup> of <sup>14</sup>C", "the 5th m2 of 14C"),
        (
            "<mml:math><mml:msup><mml:mn>10</mml:mn><mml:mn>5</mml:mn></mml:msup>"
            "<mml:annotation>10^5</mml:annotation></mml:math> or <mfrac><mn>1</mn><mn>2</mn></mfrac>",
            "10^5 or 1/2",
        ),
        ("<h4>AIM</h4><jats:p>One.</jats:p><p>Two<br>5<br/>6", "AIM One. Two 5 6"),
        ('<a href="x?a=1&b=2" class=c>link</a><img src=x><!-- note --><style>p {}</style>', "link"),
        ("p &lt; 0.05 &amp; 5&nbsp;&micro;g &#177; &#x3b1;", "p < 0.05 & 5 µg ± α"),
        ("&lt;i&gt;in vivo&lt;/i&gt; 10&lt;sup&gt;5&lt;/sup&gt; &amp;lt;1", "in vivo 10^5 <1"),
        ("💊 good😀news 👍🏽 👩\u200d⚕\ufe0f 🇩🇪 ❤\ufe0f ☺", "good news"),
        ("Losec®\ufe0f 1\ufe0f\u20e3", "Losec® 1"),
        ("\ufeffome\xadpra\u200bzole\x00\t5\x9610\r\n\u202emg", "omeprazole 5 10 mg"),
        ("<p>😀</p>\n", ""),
    ],
)
def test_emoji_control_characters_and_markup_go(text, cleaned):
    assert clean_text(text) == cleaned


@given(
    st.lists(st.sampled_from([*"<>/&;i1 \x00\u200b😀", "lt;", "amp;", "<i>", "</i>", "<sup>"])).map("".join)
)
def test_cleaning_twice_changes_nothing_and_no_digit_is_lost(text):
    cleaned = clean_text(text)
    assert clean_text(cleaned) == cleaned
    assert cleaned.isprintable()
    assert cleaned.count("1") == text.count("1")


def test_real_abstracts_without_markup_stay_as_they_are(corpora):
    texts = [paper.text for paper in parse_pubtator(corpora / "bc5cdr/CDR_TrainingSet.PubTator.txt")]
    assert sum("<" in text for text in texts) > 40
    assert [clean_text(text) for text in texts] == [" ".join(text.split()) for text in texts]
