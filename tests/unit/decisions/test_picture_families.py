from unittest.mock import Mock

import numpy as np
import pyarrow as pa

from preflight.decisions import picture_families


def test_cluster_pictures_groups_similar_embeddings(monkeypatch):
    embeddings = np.repeat(np.eye(2), 8, axis=0) + np.random.default_rng(0).normal(0, 0.05, (16, 2))
    content = Mock(embeddings=embeddings, get_row_indices=lambda keys: np.arange(16))
    monkeypatch.setattr(picture_families.ModalityFeatures, "from_keys", lambda *_: content)
    pictures = pa.table({"account": ["acme"] * 16, "picture": list("abcdefghijklmnop")})
    families = picture_families.cluster_pictures(pictures, encoder=None)["family"].to_pylist()
    assert len(set(families[:8])) == len(set(families[8:])) == 1
    assert families[0] != families[8]
