"""Writes `tiny`, a model with random weights, and the vectors that sentence-transformers gives some texts."""

import json
import string
from pathlib import Path

import torch
from sentence_transformers import SentenceTransformer
from transformers import BertConfig, BertModel

HERE = Path(__file__).parent
MODELS = ["all-MiniLM-L6-v2", "paraphrase-multilingual-MiniLM-L12-v2"]
TEXTS = [
    "Graph Attention Networks",
    "  Café Müller's STRASSE,\tno. 12 - open 24/7! ",
    "東京の図書館 and Москва 🙂",
    "A walk that is far longer than the limit on tokens comes to no end. " * 30 + "Bananas.",
]


def write_json(path: Path, value: object) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(value, separators=(",", ":")) + "\n")


def write_tiny(folder: Path) -> None:
    letters = [*string.ascii_lowercase, *string.digits]
    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        "word",
        *letters,
        *(f"##{each}" for each in letters),
    ]
    sizes = {"hidden_size": 16, "intermediate_size": 24, "num_hidden_layers": 2, "num_attention_heads": 2}
    torch.manual_seed(0)
    model = BertModel(BertConfig(vocab_size=len(words), max_position_embeddings=80, **sizes))
    for weights in model.parameters():
        weights.data += 0.2 * torch.randn_like(weights)
    model.save_pretrained(folder)
    cleaning = {"clean_text": True, "handle_chinese_chars": True, "strip_accents": None, "lowercase": True}
    pieces = {"unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "BertNormalizer", **cleaning},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "sep": ["[SEP]", 3], "cls": ["[CLS]", 2]},
        "model": {"type": "WordPiece", "vocab": {word: at for at, word in enumerate(words)}, **pieces},
    }
    write_json(folder / "tokenizer.json", tokenizer)
    modules = [("", "Transformer"), ("1_Pooling", "Pooling")]
    listed = [
        {"idx": at, "name": str(at), "path": path, "type": f"sentence_transformers.models.{kind}"}
        for at, (path, kind) in enumerate(modules)
    ]
    write_json(folder / "modules.json", listed)
    write_json(folder / "sentence_bert_config.json", {"max_seq_length": 64, "do_lower_case": False})
    write_json(
        folder / "1_Pooling/config.json", {"word_embedding_dimension": 16, "pooling_mode_mean_tokens": True}
    )


def vectors(name: str) -> list[list[float]]:
    return SentenceTransformer(name).encode(TEXTS, normalize_embeddings=True).astype(float).round(4).tolist()


write_tiny(HERE / "tiny")
found = {name: vectors(f"sentence-transformers/{name}") for name in MODELS} | {
    "tiny": vectors(str(HERE / "tiny"))
}
write_json(HERE / "reference.json", {"texts": TEXTS, "vectors": found})
