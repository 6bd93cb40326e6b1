"""A pretrained sentence encoder, run by ONNX Runtime."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from relatedness.core.arrays.batches import with_progress
from relatedness.core.arrays.kernels import CORES, Array, on_all_cores
from relatedness.core.arrays.vectors import unit
from relatedness.core.embeddings.model_files import ModelFiles, find_model
from relatedness.core.errors import Refusal
from relatedness.core.storage.progress import Report, silent

PIECE_TOKENS = 254  # with the two marks around them, the length that sentence encoders are trained to read
BATCH_TOKENS = 512  # larger batches fall out of the processor's cache


class Encoder:
    """Turns texts into unit vectors. A text's vector is the same, to the bit, in any batch."""

    def __init__(self, files: ModelFiles) -> None:
        # ONNX Runtime reports to its makers unless this is set before it starts.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        self.files = files
        options = onnxruntime.SessionOptions()
        # Batches run in our own threads. A pool of the session's would not survive a fork.
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        try:
            tokenizer = Tokenizer.from_file(str(files.tokenizer))
            tokenizer.padding = tokenizer.truncation = None
            self.tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(files.model, options, ["CPUExecutionProvider"])
            self._inputs = [each.name for each in self._session.get_inputs()]
            outputs = [each.name for each in self._session.get_outputs()]
            self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
            marked, (bare, *_) = self.tokenizer.encode("a").ids, self.tokens("a")
            self._before, self._after = marked[: marked.index(bare)], marked[marked.index(bare) + 1 :]
            self.dimensions = self._run([[bare]] * 2).shape[1]
        except Exception as error:  # neither library has a narrower class
            cause = str(error).strip().splitlines()[0][:200]
            raise Refusal(f"{files.model} is not a sentence encoder that can be run: {cause}") from error

    @classmethod
    def load(cls, name: str | Path, report: Report = silent) -> "Encoder":
        """From a folder, or from a model of that name on Hugging Face, which is downloaded once."""
        return cls(find_model(str(name), report))

    @cached_property
    def words(self) -> list[str]:
        """The tokens that are whole words, in the order of the vocabulary."""
        pieces = (self.tokenizer.decode([token]).strip() for token in range(self.tokenizer.get_vocab_size()))
        return [piece for piece in pieces if piece.isalpha()]

    def tokens(self, text: str) -> list[int]:
        whole = text.encode(errors="replace").decode()
        return self.tokenizer.encode(whole, add_special_tokens=False, encode_special_tokens=True).ids

    def encode(self, texts: Sequence[str]) -> Array:
        """A row for each text: the mean of its tokens' vectors, or zeros if it has no tokens."""
        return self.encode_tokens([self.tokens(text) for text in texts])

    def encode_tokens(self, texts: Sequence[list[int]]) -> Array:
        """A long text is read in equal pieces. Pieces of one length share a batch, so none is padded."""
        alike: dict[int, list[tuple[int, list[int]]]] = {}
        for row, tokens in enumerate(texts):
            count = -(-len(tokens) // PIECE_TOKENS)
            for at in range(count):
                piece = tokens[at * len(tokens) // count : (at + 1) * len(tokens) // count]
                alike.setdefault(len(piece), []).append((row, piece))
        batches = []
        for length, pieces in sorted(alike.items()):
            step = max(min(BATCH_TOKENS // (length + 2), -(-len(texts) // CORES)), 1)
            batches += [pieces[at : at + step] for at in range(0, len(pieces), step)]
        sums = np.zeros((len(texts), self.dimensions), np.float32)
        found = on_all_cores(lambda batch: self._run([piece for _, piece in batch]), batches)
        for batch, vectors in zip(batches, with_progress(found, len(batches), "Encoding"), strict=True):
            np.add.at(sums, [row for row, _ in batch], vectors)
        return unit(sums)

    def _run(self, pieces: list[list[int]]) -> Array:
        ids = np.array([self._before + piece + self._after for piece in pieces], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        (vectors,) = self._session.run([self._output], {name: given[name] for name in self._inputs})
        return unit(vectors.mean(axis=1) if vectors.ndim == 3 else vectors)
