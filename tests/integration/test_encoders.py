"""Tests that need pretrained encoders, which are downloaded on first use."""

from preflight.cache import Cache
from preflight.features.text_encoder import ENGLISH_ENCODER, TextEncoder

SAFETENSORS_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def test_embed_from_safetensors_matches_published_onnx_model(tmp_path):
    texts = ["Flat 30% off baby wash", "Why mothers switch", "A doctor's pick"]
    actual = TextEncoder(SAFETENSORS_ENCODER, tmp_path, Cache()).embed(texts)
    expected = TextEncoder(ENGLISH_ENCODER, tmp_path, Cache()).embed(texts)
    cosine_similarities = (actual * expected).sum(axis=1)
    assert cosine_similarities.min() > 0.97
