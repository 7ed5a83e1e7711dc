import pytest

from preflight.features.text_encoder import (
    ENGLISH_ENCODER,
    MULTILINGUAL_ENCODER,
    select_text_encoder,
)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Get it now", "Café quality for you", "Summer sale"], ENGLISH_ENCODER),
        (["Get it now", "आपके शिशु के लिए", "Promoção até domingo"], MULTILINGUAL_ENCODER),
    ],
)
def test_select_text_encoder_is_multilingual_only_for_non_english_copy(texts, expected):
    assert select_text_encoder(texts) == expected
