"""How texts are prepared and grouped before they are scored."""

import logging
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from anyascii import anyascii

from kg2text.errors import UserError
from kg2text.text.scripts import is_mostly_unspaced
from kg2text.text.segmentation import space_characters

logger = logging.getLogger(__name__)

Step = Callable[[str], str]


@dataclass(frozen=True)
class ScoringProtocol:
    """One way of scoring.

    Attributes:
        settings: A summary of the steps, which goes into the signature.
        output_steps: The functions that prepare a prediction, in order, after Unicode normalisation.
        reference_steps: The functions that prepare a reference.
        bleu_tokenizer: The sacreBLEU tokenizer that follows the steps.
        num_references: How many of an example's references count. BLEU takes a missing one as empty.
        groups: Maps an example's group to the group that it is scored in. Other groups stay as they are.
    """

    name: str
    settings: str
    output_steps: tuple[Step, ...] = ()
    reference_steps: tuple[Step, ...] = ()
    bleu_tokenizer: str = "none"
    num_references: int | None = None
    groups: Mapping[str, str] = field(default_factory=dict)

    @property
    def signature(self) -> str:
        return f"protocol:{self.name}[unicode:nfc|{self.settings}]"

    def prepare_output(self, text: str) -> str:
        return _apply(self.output_steps, text)

    def prepare_reference(self, text: str) -> str:
        return _apply(self.reference_steps, text)

    def group(self, name: str | None) -> str | None:
        return name and self.groups.get(name, name)


def _apply(steps: Iterable[Step], text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    for step in steps:
        text = step(text)
    return text


def _split_non_words(text: str) -> str:
    return " ".join(re.sub(r"\W", r" \g<0> ", text).split())


_BY_WORD = ScoringProtocol("default", "case:mixed|split:word", bleu_tokenizer="13a")
_BY_CHARACTER = ScoringProtocol(
    "default",
    "case:mixed|split:character",
    output_steps=(space_characters,),
    reference_steps=(space_characters,),
    bleu_tokenizer="zh",
)

_SEEN = "Airport Astronaut Building City ComicsCharacter Food Monument SportsTeam University WrittenWork"
_UNSEEN = "Artist Athlete CelestialBody MeanOfTransportation Politician"
_WEBNLG_GROUPS = dict.fromkeys(_SEEN.split(), "seen") | dict.fromkeys(_UNSEEN.split(), "unseen")

PROTOCOLS = {
    protocol.name: protocol
    for protocol in [
        # The challenge's scripts take the steps in one order for outputs and in another for references.
        ScoringProtocol(
            "webnlg2017",
            "case:lc|split:non-word|ascii:yes|refs:first-3",
            output_steps=(anyascii, str.lower, _split_non_words),
            reference_steps=(_split_non_words, str.lower, anyascii),
            num_references=3,
            groups=_WEBNLG_GROUPS,
        ),
        ScoringProtocol(
            "webnlg2017-unicode",
            "case:lc|split:non-word|ascii:no|refs:first-3",
            output_steps=(str.lower, _split_non_words),
            reference_steps=(_split_non_words, str.lower),
            num_references=3,
            groups=_WEBNLG_GROUPS,
        ),
    ]
}


def choose_protocol(name: str | None, references: Iterable[str]) -> ScoringProtocol:
    """The named protocol, or the default that suits the references.

    The predictions do not affect the choice, so that all systems are scored alike on one test set.
    """
    unspaced = any(map(is_mostly_unspaced, references))
    if name is None:
        return _BY_CHARACTER if unspaced else _BY_WORD
    if name not in PROTOCOLS:
        raise UserError(f"unknown protocol {name!r}; choose from {', '.join(PROTOCOLS)}")
    if unspaced:
        logger.warning("%s is for English; without it, Chinese and the like are scored by character", name)
    return PROTOCOLS[name]
