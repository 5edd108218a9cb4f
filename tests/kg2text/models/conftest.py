import string

import pytest
import torch
import transformers
from tokenizers import pre_tokenizers

from kg2text.models.kinds import kind_for, settings_read
from kg2text.models.plugins import Plugins
from kg2text.recipes import apply_settings, load_recipe

CHARACTERS = string.ascii_letters + string.digits + ".,;|-()"
WORDS = ["cures", "comes", "from", "treats", "causes"]


def t5(**changes):
    pieces = ["<pad>", "</s>", "<unk>", "▁", *CHARACTERS, *("▁" + word for word in [*WORDS, "a", "|"])]
    tokenizer = transformers.T5Tokenizer(vocab=[(piece, -1.0) for piece in pieces], extra_ids=2)
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 2, "num_heads": 4}
    config = transformers.T5Config(
        vocab_size=len(tokenizer) + 3, decoder_start_token_id=0, **sizes, **changes
    )
    return transformers.T5ForConditionalGeneration(config), tokenizer


def byte_vocabulary(*special):
    return {token: i for i, token in enumerate([*special, *sorted(pre_tokenizers.ByteLevel.alphabet())])}


def bart():
    tokenizer = transformers.BartTokenizer(byte_vocabulary("<s>", "<pad>", "</s>", "<unk>", "<mask>"), [])
    sizes = {"layers": 2, "attention_heads": 4, "ffn_dim": 64}
    sizes = {f"{side}_{key}": size for side in ("encoder", "decoder") for key, size in sizes.items()}
    config = transformers.BartConfig(
        vocab_size=len(tokenizer), d_model=32, max_position_embeddings=96, init_std=0.3, **sizes
    )
    config.forced_eos_token_id = None
    return transformers.BartForConditionalGeneration(config), tokenizer


def gpt2():
    tokenizer = transformers.GPT2Tokenizer(byte_vocabulary("<|endoftext|>"), [])
    sizes = {"n_embd": 32, "n_layer": 2, "n_head": 4, "n_positions": 96, "initializer_range": 0.3}
    config = transformers.GPT2Config(vocab_size=len(tokenizer), bos_token_id=0, eos_token_id=0, **sizes)
    return transformers.GPT2LMHeadModel(config), tokenizer


def bert(characters=CHARACTERS):
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, *("##" + c for c in characters)]
    tokenizer = transformers.BertTokenizer({piece: i for i, piece in enumerate(pieces)})
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 64}
    config = transformers.BertConfig(
        vocab_size=len(tokenizer), max_position_embeddings=96, initializer_range=0.3, **sizes
    )
    return transformers.BertForMaskedLM(config), tokenizer


def untied_t5():
    network, tokenizer = t5(tie_word_embeddings=False)
    network.lm_head.weight = torch.nn.Parameter(torch.randn_like(network.lm_head.weight))
    return network, tokenizer


@pytest.fixture(scope="session")
def backbones(tmp_path_factory):
    """Folders of tiny random backbones, by name."""
    makers = {maker.__name__: maker for maker in (t5, untied_t5, bart, gpt2, bert)}
    folders = {}
    for name, make in (makers | {"uncased": lambda: bert(string.ascii_lowercase)}).items():
        torch.manual_seed(0)
        folders[name] = str(tmp_path_factory.mktemp("backbones") / name)
        for part in make():
            part.save_pretrained(folders[name])
    return folders


@pytest.fixture(scope="session")
def build(backbones):
    """An untrained model and its config, on a tiny backbone or a real one."""

    def build(recipe, name, examples=(), **settings):
        settings |= {
            "backbone.name": backbones.get(name, name),
            "model.channels": 16,
            "search.max_length": 12,
        }
        config = apply_settings(load_recipe(recipe), settings | {"search.no_repeat_ngram": 0})
        torch.manual_seed(0)
        kind, plugins = kind_for(config), Plugins(config.model.layer)
        settings_read(kind, config, plugins)  # Refuses settings that contradict the kind.
        return kind.create(config, plugins, examples, []).eval(), config

    return build
