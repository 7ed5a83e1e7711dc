"""Text as hashed word and character n-grams (the hashing trick), which needs no fitting.

Stored models hold a weight per bucket, so any change to the output breaks them.
"""

import re
import zlib
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

BUCKET_COUNT = 2**16
MAX_CHARACTERS = 600
# The word n-grams' share of a row's squared norm. Character n-grams have the rest.
WORD_NGRAM_SHARE = 2 / 3
# A token is a word or a symbol. Chinese and Japanese have no spaces, so each character is one.
_TOKEN_PATTERN = re.compile(
    r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+|[^\w\s]"
)


def hash_ngrams(texts: Sequence[str]) -> sparse.csr_array:
    """Return a row for each of `texts`, of unit norm but for hash collisions or an empty text."""
    buckets: list[int] = []
    values: list[float] = []
    row_offsets = [0]
    for text in texts:
        normalized = text[:MAX_CHARACTERS].lower()
        for ngrams, share in (
            (_extract_word_ngrams(normalized), WORD_NGRAM_SHARE),
            (_extract_character_ngrams(normalized), 1 - WORD_NGRAM_SHARE),
        ):
            if ngrams:
                buckets += [zlib.crc32(ngram.encode()) % BUCKET_COUNT for ngram in ngrams]
                values += [(share / len(ngrams)) ** 0.5] * len(ngrams)
        row_offsets.append(len(buckets))
    shape = (len(texts), BUCKET_COUNT)
    matrix = sparse.csr_array((values, buckets, row_offsets), shape, dtype=np.float32)
    matrix.sum_duplicates()
    return matrix


def _extract_word_ngrams(text: str) -> set[str]:
    """Return the unigrams and bigrams of `text`, and marked copies of the first and last."""
    tokens = _TOKEN_PATTERN.findall(text)
    if not tokens:
        return set()
    ngrams = {*tokens, *map(" ".join, pairwise(tokens))}
    for length in (1, 2):
        ngrams.add("^" + " ".join(tokens[:length]))
        ngrams.add("$" + " ".join(tokens[-length:]))
    return ngrams


def _extract_character_ngrams(text: str) -> set[str]:
    """Return the 4-grams of each space-padded word of `text`, marked to differ from words."""
    return {
        "#" + f" {word} "[start : start + 4]
        for word in text.split()
        for start in range(len(word) - 1)
    }
