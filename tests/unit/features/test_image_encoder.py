from unittest.mock import Mock

import numpy as np
import pytest
from PIL import Image

from preflight.cache import Cache
from preflight.features.frames import CORRUPT
from preflight.features.image_encoder import ImageEncoder


@pytest.fixture(autouse=True)
def image_file(tmp_path):
    path = tmp_path / "media/ad.png"
    path.parent.mkdir()
    Image.new("RGB", (80, 40), "red").save(path)
    return path


def make_encoder(directory):
    return ImageEncoder("none", directory, Cache(directory / "cache.sqlite"))


def test_encode_files_decodes_each_content_once(tmp_path, image_file, monkeypatch):
    open_image = Mock(wraps=Image.open)
    monkeypatch.setattr(Image, "open", open_image)
    first = make_encoder(tmp_path).encode_files(["ad.png"])["ad.png"]
    image_file.rename(image_file.with_name("renamed.png"))
    second = make_encoder(tmp_path).encode_files(["renamed.png"])["renamed.png"]
    assert second.features.to_bytes() == first.features.to_bytes()
    open_image.assert_called_once()


def test_encode_files_does_not_cache_decode_failure(tmp_path, monkeypatch):
    encoder = make_encoder(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(Image, "open", Mock(side_effect=OSError(5, "Input/output error")))
        assert encoder.encode_files(["ad.png"])["ad.png"].features.error_code == CORRUPT
    assert encoder.encode_files(["ad.png"])["ad.png"].features.error_code is None


def test_embed_finds_deleted_file_in_cache_by_digest(tmp_path, image_file):
    encoded = make_encoder(tmp_path).encode_files(["ad.png"])["ad.png"]
    image_file.unlink()
    by_digest, by_name = make_encoder(tmp_path).embed([f"ad.png|{encoded.digest}", "ad.png"])
    np.testing.assert_allclose(by_digest, encoded.features.embedding, rtol=1e-6)
    assert by_digest.any()
    assert not by_name.any()
