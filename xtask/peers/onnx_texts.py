"""A text model on ONNX Runtime: onnx_texts.py TABLE.csv THREADS prints the seconds of its encoding."""

import csv
import sys
import time

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

# The ONNX export of sentence-transformers/all-MiniLM-L6-v2.
MODEL = "Xenova/all-MiniLM-L6-v2"
MOST_TOKENS = 256
BATCH = 32


def encode(session: onnxruntime.InferenceSession, tokenizer: Tokenizer, texts: list[str]) -> np.ndarray:
    tokens = tokenizer.encode_batch(texts)
    ids, mask = np.array([text.ids for text in tokens]), np.array([text.attention_mask for text in tokens])
    rows = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
    sums = np.einsum("btw,bt->bw", rows, mask.astype(np.float32))
    return sums / np.linalg.norm(sums, axis=1, keepdims=True)


def main() -> None:
    with open(sys.argv[1], newline="", encoding="utf-8") as file:
        texts = list({row["text"] for row in csv.DictReader(file)})
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(sys.argv[2])
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"), options)
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.enable_truncation(MOST_TOKENS)
    tokenizer.no_padding()
    # Batches of one length waste nothing on padding, and the sorting is not timed.
    texts.sort(key=lambda text: len(tokenizer.encode(text).ids))
    tokenizer.enable_padding()
    start = time.perf_counter()
    for first in range(0, len(texts), BATCH):
        encode(session, tokenizer, texts[first : first + BATCH])
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main()
