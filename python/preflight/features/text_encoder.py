"""Ad copy as hashed n-grams (lexical features) and a sentence embedding (semantic features)."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from threading import Lock

import numpy as np
from scipy import sparse

from preflight.arrays import Array
from preflight.cache import Cache
from preflight.features.hashing_vectorizer import hash_ngrams
from preflight.features.modalities import NO_ENCODER
from preflight.features.weights import CONFIG_FILE, SAFETENSORS_FILE, find_encoder_files
from preflight.hyperparameters import (
    MAX_NON_ENGLISH_TEXT_SHARE,
    MIN_WORDS_TO_DETECT_LANGUAGE,
    TEXT_PRIOR_VARIANCE_SHARE,
    TEXT_RBF_GAMMA,
)
from preflight.runtime import open_session
from preflight.storage import hash_bytes

ENGLISH_ENCODER = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MAX_TOKENS = 96
_TOKENIZER_FILE = "tokenizer.json"
# In order of preference. The quantized model is twice as fast, and separates ads equally well.
_FILE_LAYOUTS = [
    ("onnx/model_quantized.onnx", _TOKENIZER_FILE),
    ("model_quantized.onnx", _TOKENIZER_FILE),
    ("onnx/model.onnx", _TOKENIZER_FILE),
    ("model.onnx", _TOKENIZER_FILE),
    (SAFETENSORS_FILE, CONFIG_FILE, _TOKENIZER_FILE),
]
_COMMON_ENGLISH_WORDS = re.compile(
    r"\b(the|and|to|of|you|your|for|is|with|this|that|it|our|we|on|at|get|now|how|what|from)\b"
)

# Maps token ids to the last hidden state of each token.
type TokenModel = Callable[[list[int]], Array]


def select_text_encoder(texts: Sequence[str]) -> str:
    """Return the name of the English encoder, unless too many of `texts` are not English."""
    non_english_count = sum(map(_is_non_english, texts))
    if non_english_count > MAX_NON_ENGLISH_TEXT_SHARE * len(texts):
        return MULTILINGUAL_ENCODER
    return ENGLISH_ENCODER


def _is_non_english(text: str) -> bool:
    if _COMMON_ENGLISH_WORDS.search(text.lower()):
        return False
    has_non_ascii_letter = any(letter.isalpha() and not letter.isascii() for letter in text)
    return has_non_ascii_letter or len(text.split()) >= MIN_WORDS_TO_DETECT_LANGUAGE


class TextEncoder:
    """The `ContentEncoder` of ad copy.

    `name` is a model on Hugging Face, a directory (absolute or relative to `root`), or `none`.
    """

    rbf_gamma = TEXT_RBF_GAMMA
    prior_variance_share = TEXT_PRIOR_VARIANCE_SHARE

    def __init__(self, name: str, root: Path, cache: Cache) -> None:
        self.name = name
        self._root = root
        self._cache = cache
        self._lock = Lock()

    @cached_property
    def files(self) -> dict[str, Path]:
        """The pretrained model's files by name, weights first, downloaded if necessary."""
        if self.name.lower() == NO_ENCODER:
            return {}
        return find_encoder_files("copy_encoder", self.name, self._root, _FILE_LAYOUTS)

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of the weights, or `NO_ENCODER`."""
        return self._cache.hash_files([self._weights_file])[0] if self.files else NO_ENCODER

    def extract_ngrams(self, keys: Sequence[str]) -> sparse.csr_array:
        """Return a row of hashed n-grams for each text in `keys`."""
        return hash_ngrams(keys)

    def embed(self, keys: Sequence[str]) -> Array:
        """Return a unit vector for each of the distinct texts in `keys`."""
        if not self.files:
            return np.zeros((len(keys), 1), dtype=np.float32)
        # An empty result still needs the embedding dimension, which a placeholder provides.
        texts = keys or ["."]
        jobs = {hash_bytes(f"{self.digest}{text}".encode()): text for text in texts}
        entries = self._cache.get_or_compute(jobs, self._embed_text, "Encoding copy")
        embeddings = np.array([np.frombuffer(entries[key], np.float32) for key in jobs])
        return embeddings[: len(keys)]

    def _embed_text(self, text: str) -> bytes:
        """Return the mean-pooled, normalized embedding of `text`.

        Texts are not batched: dynamic quantization would make each depend on its batch.
        """
        with self._lock:
            run_pipeline = self._pipeline
        hidden_states = run_pipeline(text)
        embedding = hidden_states.reshape(-1, hidden_states.shape[-1]).mean(axis=0)
        return bytes((embedding / np.linalg.norm(embedding)).astype(np.float32).tobytes())

    @property
    def _weights_file(self) -> Path:
        return next(iter(self.files.values()))

    @cached_property
    def _pipeline(self) -> Callable[[str], Array]:
        """The function from a text to the last hidden state of each of its tokens."""
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(self.files[_TOKENIZER_FILE])
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=MAX_TOKENS)
        compiled_tokenizer = tokenizer.compile()
        if SAFETENSORS_FILE in self.files:
            run_model = _load_safetensors_model(self.files)
        else:
            run_model = _load_onnx_model(self._weights_file)
        return lambda text: run_model(compiled_tokenizer.encode(text).ids)


def _load_onnx_model(path: Path) -> TokenModel:
    session = open_session(str(path))
    input_names = [model_input.name for model_input in session.get_inputs()]

    def run_model(token_ids: list[int]) -> Array:
        input_ids = np.array([token_ids], dtype=np.int64)
        inputs = {
            "input_ids": input_ids,
            "attention_mask": np.ones_like(input_ids),
            "token_type_ids": np.zeros_like(input_ids),
        }
        return np.asarray(session.run(None, {name: inputs[name] for name in input_names})[0])

    return run_model


def _load_safetensors_model(files: dict[str, Path]) -> TokenModel:
    from preflight.features.transformer import TransformerBuilder

    builder = TransformerBuilder(files, "bert")
    session = open_session(builder.build_text_graph())
    # The word embeddings are most of the weights, so only the rows in use are read.
    word_embeddings = builder.weights.get_slice("embeddings.word_embeddings.weight")
    position_embeddings = builder.weights.get_tensor("embeddings.position_embeddings.weight")

    def run_model(token_ids: list[int]) -> Array:
        words = np.vstack([word_embeddings[token_id : token_id + 1] for token_id in token_ids])
        inputs = words + position_embeddings[: len(token_ids)]
        return np.asarray(session.run(None, {"inputs": inputs[None].astype(np.float32)})[0])

    return run_model
