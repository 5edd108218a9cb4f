"""Token ids: the shared vocabulary, and one example's extension of it."""

from collections.abc import Collection, Iterable, Sequence

from kg2text.text.pieces import CASE_MARK

PAD, UNKNOWN, START, END, CASE = range(5)
# No text splits into these, since symbols and letters never share a piece.
SPECIAL_TOKENS = ("<pad>", "<unk>", "<s>", "</s>", CASE_MARK)


class Vocabulary:
    def __init__(self, tokens: Iterable[str]) -> None:
        self.tokens = [*SPECIAL_TOKENS, *tokens]
        self.ids = {token: token_id for token_id, token in enumerate(self.tokens)}

    def __len__(self) -> int:
        return len(self.tokens)


class ExampleVocabulary:
    """The vocabulary and, past its end, the input tokens that it lacks. Those can only be copied.

    Args:
        copyable: The example's input tokens.
        dropped: Input tokens to treat as if the vocabulary lacked them.
    """

    def __init__(self, shared: Vocabulary, copyable: Iterable[str], dropped: Collection[str] = ()) -> None:
        self.shared = shared
        self.extra = list(dict.fromkeys(t for t in copyable if t not in shared.ids or t in dropped))
        self._extra_ids = {token: len(shared) + offset for offset, token in enumerate(self.extra)}

    def encode(self, tokens: Iterable[str]) -> list[int]:
        return [self._extra_ids.get(token) or self.shared.ids.get(token, UNKNOWN) for token in tokens]

    def decode(self, ids: Sequence[int]) -> list[str]:
        return list(map(self.token, ids))

    def token(self, token_id: int) -> str:
        """Empty for an id that only another example of the batch has."""
        tokens = self.shared.tokens
        if token_id < len(tokens):
            return tokens[token_id]
        return self.extra[token_id - len(tokens)] if token_id - len(tokens) < len(self.extra) else ""
