"""Which differences between two similar names leave the meaning alone.

In medicine the closest name is often the opposite (hyper-, hypo-), the neighbour in a series (type 1, type 2)
or another drug, and one letter can do it (nitrate, nitrite). No list of such pairs could be complete, so the
rule is reversed: two names must have the same words in the same order, and only the differences named
here are let through.
"""

import re
from collections.abc import Container

from kg2text.text.names import normalize
from kg2text.text.variants import singulars

SHORTEST_MISSPELLING = 7  # Among shorter words, nearly every slip is another word.

# Characters that only join or close the parts of a Chinese term. A spelling has a space between characters.
_PARTICLES = re.compile(
    r"""(?<=\S\ \S)(?:
        \ [的氏]
        | (?<![阳阴毒活男女])\ 性  # Not where it ends a word (toxicity), or begins one and means sex.
          (?!\ (?:[病交欲腺别]|功\ 能|行\ 为|激\ 素|早\ 熟|生\ 活|传\ 播|虐\ 待|发\ 育|成\ 熟|器\ 官))
        | (?<![血因表亚分模类])\ 型  # A genotype is not a gene.
    )(?=\ \S\ \S)
    | (?<=[心肝脾肺肾])\ 脏(?=\ \S\ \S)  # 心脏病 is heart disease, and 心病 is worry.
    | (?<=\S\ \S\ \S)(?<!综\ 合)\ 症$""",
    re.VERBOSE,
)
# 综合症 and 综合证 are common spellings of 综合征 (syndrome).
_SYNDROME = re.compile(r"(?<=综 合 )[症证]")
# Letters that sound the same.
_SOUNDS = [
    (re.compile(letters), sound)
    for letters, sound in (
        (r"ph", "f"),
        (r"th", "t"),
        (r"y(?!ne$)", "i"),  # Benzyne is not benzine.
        (r"k", "c"),
        (r"z", "s"),
        (r"tion", "sion"),
        (r"(?<=in|ol|id)e$", ""),  # Not after -on: silicone is not silicon.
    )
]
_DOUBLED = re.compile(r"([^aeiou])\1")
_VOWEL_BETWEEN_CONSONANTS = re.compile(r"(?<=..[^aeiouy])[aeiouy](?=[^aeiouy].)")
# The endings of a condition's adjective and of its noun. Adjectives that also name a kind of drug are left
# out: diuretic, uricosuric, cycloplegic, and all that begin with hypo- or anti-.
_CONDITIONS = [
    (re.compile(rf"((?!hypo|anti).+{stem}){adjective}"), noun)
    for stem, adjective, noun in (
        ("(?:em|pen|(?<!o)pleg|phren)", "ic", "ia"),
        ("tens", "ive", "ion"),
        ("sclero", "tic", "sis"),
    )
]
_ILLNESS = {"disease", "diseases", "disorder", "disorders"}
_ENDS_IN_CAPITAL_S = re.compile(r"[A-Za-z]+S(?![A-Za-z])")


def may_link(keyword: str, name: str, vocabulary: Container[str] = ()) -> bool:
    """Whether two spellings, as `names.spellings` gives them, can be taken to mean the same.

    Args:
        vocabulary: The words of the graph's names. One of these is a word of its own, not a misspelling.
    """
    ours, theirs = _words(keyword), _words(name)
    if len(ours) != len(theirs):
        return False
    for position, (our_word, their_word) in enumerate(zip(ours, theirs, strict=True), 1):
        if not _same_word(our_word, their_word, vocabulary):
            return position == len(ours) and _same_last_word(our_word, their_word, len(ours))
    return True


def keeps_acronyms(keyword: str, name: str) -> bool:
    """Whether two names, as written, agree on each final S that is no plural: iNOS is not iNO."""
    return all(
        word.lower() in normalize(other)
        for one, other in ((keyword, name), (name, keyword))
        for word in _ENDS_IN_CAPITAL_S.findall(one)
        if len(word) <= 4 or not one.isupper()  # In PEPTIC ULCERS the capitals say nothing.
    )


def _words(spelling: str) -> list[str]:
    if not spelling.isascii():
        spelling = _PARTICLES.sub("", _SYNDROME.sub("征", spelling))
    return spelling.split()


def _same_word(ours: str, theirs: str, vocabulary: Container[str]) -> bool:
    if ours == theirs:
        return True
    # A slip seldom hits the first letter, and a prefix always does: albuterol, mabuterol; ethanol, methanol.
    if ours[0] != theirs[0] or not (ours + theirs).isalpha():
        return False
    pairs = [(a, b) for a in singulars(ours) for b in singulars(theirs)]
    if any(a == b for a, b in pairs):
        return True
    is_known = any(word in vocabulary for word in singulars(ours))
    return not is_known and any(_is_misspelling(a, b) for a, b in pairs)


def _same_last_word(ours: str, theirs: str, num_words: int) -> bool:
    """The last word may also be a condition's adjective, or the other word for an illness."""
    if num_words > 1 and {ours, theirs} <= _ILLNESS:
        return True
    for adjective, noun_ending in _CONDITIONS:
        if match := adjective.fullmatch(ours):
            return theirs == match[1] + noun_ending
    return False


def _is_misspelling(ours: str, theirs: str) -> bool:
    """Whether two words differ by a lost vowel, by letters that sound the same, or by a doubled consonant.

    Other slips make other words: another sound (lactose, lactase), two letters swapped (peroperative,
    preoperative), or doubling together with another change (clotting, clothing).
    """
    if min(len(ours), len(theirs)) < SHORTEST_MISSPELLING or abs(len(ours) - len(theirs)) > 3:
        return False
    shorter, longer = sorted((ours, theirs), key=len)
    vowels = _VOWEL_BETWEEN_CONSONANTS.finditer(longer)
    if any(longer[: vowel.start()] + longer[vowel.end() :] == shorter for vowel in vowels):
        return True
    return _sound(ours) == _sound(theirs) or _DOUBLED.sub(r"\1", ours) == _DOUBLED.sub(r"\1", theirs)


def _sound(word: str) -> str:
    for letters, sound in _SOUNDS:
        word = letters.sub(sound, word)
    return word
