import numpy as np
import pyarrow as pa
import pytest

from preflight.cache import Cache
from preflight.features.ad_media import build_ad_media_table
from preflight.features.image_encoder import ImageEncoder
from preflight.simulation.pictures import draw_ad_image


def test_ad_media_resolves_near_duplicates_within_account_only(tmp_path):
    (tmp_path / "media").mkdir()
    rng = np.random.default_rng(0)
    original = draw_ad_image("expert", "image", rng)
    original.save(tmp_path / "media/original.png")
    draw_ad_image("discount", "image", rng).save(tmp_path / "media/different.png")
    for name in ("resized", "other_account"):
        original.resize((150, 150)).save(tmp_path / f"media/{name}.jpg", quality=70)
    ad_ids = ["original", "resized", "different", "other_account"]
    ads = pa.table(
        {
            "is_candidate": [False] * 4,
            "key": ad_ids,
            "account": ["Acme", "Acme", "Acme", "Orbit"],
            "ad_id": ad_ids,
            "ad_name": pa.nulls(4, pa.string()),
            "media": pa.nulls(4, pa.string()),
        }
    )
    rows = build_ad_media_table(ads, ImageEncoder("none", tmp_path, Cache())).to_pylist()
    assert {row["key"]: row["file"] for row in rows} == {
        "original": "original.png",
        "resized": "original.png",
        "different": "different.png",
        "other_account": "other_account.jpg",
    }


@pytest.mark.parametrize("ad_name", ["Sale | Video", "Sale; Video"])
def test_build_ad_media_table_embeds_file_with_separator_in_name(tmp_path, ad_name):
    (tmp_path / "media").mkdir()
    image = draw_ad_image("expert", "image", np.random.default_rng(0))
    image.resize((300, 150)).save(tmp_path / f"media/{ad_name}.png")
    text_columns = dict.fromkeys(("account", "media"), pa.nulls(1, pa.string()))
    ad = {"is_candidate": [False], "key": ["a"], "ad_id": ["a"], "ad_name": [ad_name]}
    encoder = ImageEncoder("none", tmp_path, Cache())
    [row] = build_ad_media_table(pa.table(ad | text_columns), encoder).to_pylist()
    assert row["file"] == f"{ad_name}.png"
    assert np.linalg.norm(encoder.embed([row["picture"]])) == pytest.approx(1)
