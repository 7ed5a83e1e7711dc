"""The effect of images on published forecasts, in one build."""

import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from helpers import index_by
from preflight.simulation.pictures import draw_ad_image

pytestmark = pytest.mark.slow

CLICKS_BY_THEME = {"expert": 2000, "discount": 1000}
AD_COUNT = 70
CANDIDATES = """\
ad_id,media
expert,
discount,
outlier,
carousel,expert.png; discount.png
invalid,broken.png;https://example.com/x.png
"""


def encode_image(image, image_format, **options):
    buffer = io.BytesIO()
    image.save(buffer, image_format, **options)
    return buffer.getvalue()


def make_input_files():
    """Return an account in which an image's theme, which no column states, doubles the CTR."""
    rng = np.random.default_rng(0)
    themes = list(CLICKS_BY_THEME) * (AD_COUNT // 2)
    images = {f"a{index}": draw_ad_image(theme, "image", rng) for index, theme in enumerate(themes)}
    ads = pd.DataFrame({"ad_id": list(images), "impressions": 100_000})
    ads["campaign_id"] = ads.index // 5
    ads["spend"] = 500 * rng.lognormal(0, 0.3, AD_COUNT)
    expected_clicks = np.array([CLICKS_BY_THEME[theme] for theme in themes])
    ads["clicks"] = rng.poisson(expected_clicks * rng.lognormal(0, 0.15, AD_COUNT))
    ads["media"] = np.where(ads.ad_id == "a2", "small copy.jpg", "")
    images["outlier"] = Image.fromarray(rng.integers(256, size=(99, 99, 3), dtype=np.uint8))
    images |= {theme: draw_ad_image(theme, "image", rng) for theme in CLICKS_BY_THEME}
    return {
        **{f"media/{name}.png": encode_image(image, "PNG") for name, image in images.items()},
        "media/small copy.jpg": encode_image(images["a0"].resize((150, 150)), "JPEG", quality=70),
        "media/broken.png": b"not an image",
        "history/ads.csv": ads,
        "candidates/new.csv": CANDIDATES,
    }


def test_build_learns_image_effect_on_ctr_only(project):
    project.write(make_input_files()).build()

    scorecard = index_by("ad_id", project.query_published("from creative_scorecard"))
    assert scorecard["expert"]["ctr"] > scorecard["carousel"]["ctr"] > scorecard["discount"]["ctr"]
    assert scorecard["expert"]["ctr"] > 1.4 * scorecard["discount"]["ctr"]
    assert scorecard["outlier"]["unfamiliar"] == "picture"
    assert scorecard["invalid"]["unfamiliar"] is None

    weights = index_by("task", project.query_published("from content_weights"))
    assert weights["ctr"]["weight"] > 0.5 > weights["cpm"]["weight"]

    # The resized copy and its original are one creative.
    assert project.query_published("select ads from creative_review where ads > 1") == [{"ads": 2}]
    gaps = {row["gap"] for row in project.query_published("from data_gaps")}
    assert gaps >= {"corrupt media: broken.png", "missing media: https://example.com/x.png"}
    [reason] = project.query_published(
        "from prediction_reasons where (ad_id, task, factor) = ('expert', 'ctr', 'picture')"
    )
    assert "looks like" in reason["reason"]
