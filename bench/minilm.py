"""all-MiniLM-L6-v2 on ONNX Runtime: the small transformer that the benchmarks compare with."""

import os
from collections.abc import Sequence

import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer, Truncation

from relatedness.core.arrays.kernels import CORES, Array, Scores
from relatedness.core.arrays.vectors import unit
from relatedness.core.measures.measure import distinct

MODEL = "Xenova/all-MiniLM-L6-v2"
MOST_TOKENS = 256
BATCH = 128


class MiniLM:
    def __init__(self) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = CORES
        self.session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"), options)
        tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MOST_TOKENS)
        self.tokenizer = tokenizer.compile()

    def score(self, pairs: Sequence[tuple[str, str]]) -> Scores:
        """The cosine of each pair. Each distinct text is encoded once."""
        texts, a, b = distinct(pairs)
        vectors = self.encode(texts)
        return np.einsum("ij,ij->i", vectors[a], vectors[b]).astype(np.float64)

    def encode(self, texts: Sequence[str]) -> Array:
        """The mean of each text's token vectors. Texts of one length share a batch, so none is padded."""
        tokens = [encoding.ids for encoding in self.tokenizer.encode_batch(list(texts))]
        lengths = np.array([len(ids) for ids in tokens])
        vectors = np.empty((len(texts), 384), np.float32)
        for length in np.unique(lengths):
            alike = np.flatnonzero(lengths == length)
            for batch in np.split(alike, range(BATCH, len(alike), BATCH)):
                ids = np.array([tokens[text] for text in batch], np.int64)
                inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
                vectors[batch] = self.session.run(None, inputs)[0].mean(axis=1)
        return unit(vectors)
