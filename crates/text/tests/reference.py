"""Writes reference.json: the vectors that the sentence-transformers library gives to a few texts."""

import json
from pathlib import Path

from sentence_transformers import SentenceTransformer

MODELS = ["all-MiniLM-L6-v2", "paraphrase-multilingual-MiniLM-L12-v2"]
TEXTS = [
    "Graph Attention Networks",
    "  Café Müller's STRASSE,\tno. 12 - open 24/7! ",
    "東京の図書館 and Москва 🙂",
    "A walk that is far longer than the limit on tokens comes to no end. " * 30 + "Bananas.",
]


def vectors(name):
    found = SentenceTransformer(f"sentence-transformers/{name}").encode(TEXTS, normalize_embeddings=True)
    return found.astype(float).round(4).tolist()


reference = {"texts": TEXTS, "vectors": {name: vectors(name) for name in MODELS}}
Path(__file__).with_name("reference.json").write_text(json.dumps(reference, separators=(",", ":")) + "\n")
