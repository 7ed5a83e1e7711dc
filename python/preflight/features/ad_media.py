"""The table of each ad's media files, with near-duplicate images resolved to one file."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyRelation

from preflight.features.encoders import EncoderRegistry
from preflight.features.image_encoder import (
    DIGEST_SEPARATOR,
    FILE_SEPARATOR,
    EncodedFile,
    ImageEncoder,
    ImageFeatures,
)
from preflight.features.media_matching import MediaMatch, match_media
from preflight.features.modalities import NO_ENCODER, PICTURE
from preflight.hyperparameters import (
    DUPLICATE_BRIGHTNESS_TOLERANCE,
    DUPLICATE_CONTRAST_TOLERANCE,
    DUPLICATE_MAX_PIXEL_DIFFERENCE,
    DUPLICATE_MEAN_PIXEL_DIFFERENCE,
    DUPLICATE_RELATIVE_ASPECT_TOLERANCE,
    DUPLICATE_SECONDS_TOLERANCE,
)
from preflight.settings import read_settings

MEASURES = ("brightness", "contrast", "aspect", "seconds")
SCHEMA = pa.schema(
    {
        "is_candidate": pa.bool_(),
        "key": pa.string(),
        "picture": pa.string(),
        "picture_id": pa.string(),
        "file": pa.string(),
        **dict.fromkeys(MEASURES, pa.float64()),
        "thumbnail": pa.binary(),
        "errors": pa.list_(pa.struct({"file": pa.string(), "error_code": pa.string()})),
    }
)
_ID_DIGEST_LENGTH = 16


def match_ad_media(
    ads: DuckDBPyRelation,
    candidates: DuckDBPyRelation,
    settings: DuckDBPyRelation,
    encoders: EncoderRegistry,
) -> pa.Table:
    """Return the media files of `ads` and `candidates`, read by the encoder in `settings`."""
    encoder_name = read_settings(settings).get("picture_encoder", NO_ENCODER)
    encoder = encoders(PICTURE, encoder_name)
    assert isinstance(encoder, ImageEncoder)
    if not encoder.media_directory.files:
        # No file can match, so only ads that name one are checked, to report it as missing.
        ads = ads.filter("media is not null")
        candidates = candidates.filter("media is not null")
    past_ads = ads.filter("not is_external").order("first_day, date, media, ad_id")
    relations = [
        past_ads.select("false as is_candidate, ad_key as key, account, ad_id, ad_name, media"),
        candidates.select("true as is_candidate, ad_id as key, account, ad_id, ad_name, media"),
    ]
    return build_ad_media_table(
        pa.concat_tables(relation.to_arrow_table() for relation in relations), encoder
    )


def build_ad_media_table(ads: pa.Table, encoder: ImageEncoder) -> pa.Table:
    """Return a `SCHEMA` row for each of `ads` that has media files or an error in them.

    Args:
        ads: Past ads in chronological order, then candidates. The columns are `is_candidate`,
            `key`, `account`, `ad_id`, `ad_name` and `media`.
        encoder: The encoder of the files, which also lists them.
    """
    matches = match_media(ads, encoder.media_directory)
    files = encoder.encode_files(sorted({name for match in matches for name in match.files}))
    # Duplicates are resolved within an account, so that no row names another account's file.
    matches_by_account = defaultdict(list)
    for match in matches:
        matches_by_account[match.ad["account"]].append(match)
    rows = [
        row
        for account_matches in matches_by_account.values()
        for row in _build_rows(account_matches, files)
    ]
    return pa.Table.from_pylist(rows, SCHEMA)


def _build_rows(
    matches: list[MediaMatch], files: dict[str, EncodedFile]
) -> Iterator[dict[str, Any]]:
    """Yield a row for each of one account's `matches`."""
    images = {
        name: files[name].features
        for match in matches
        for name in match.files
        if not files[name].features.error_code
    }
    past_names = [
        name
        for match in matches
        if not match.ad["is_candidate"]
        for name in match.files
        if name in images
    ]
    canonical_names = _resolve_duplicates(images, past_names)
    for match in matches:
        error_codes = match.error_codes | {
            name: files[name].features.error_code for name in match.files if name not in images
        }
        row = {
            "is_candidate": match.ad["is_candidate"],
            "key": match.ad["key"],
            "errors": [{"file": name, "error_code": code} for name, code in error_codes.items()],
        }
        if names := [canonical_names[name] for name in match.files if name in images]:
            references = [f"{name}{DIGEST_SEPARATOR}{files[name].digest}" for name in names]
            short_digests = [files[name].digest[:_ID_DIGEST_LENGTH] for name in names]
            first_image = images[names[0]]
            row |= first_image.measures | {
                "picture": FILE_SEPARATOR.join(references),
                "picture_id": "picture " + " ".join(short_digests),
                "file": names[0],
                "thumbnail": first_image.thumbnail,
            }
        yield row


def _resolve_duplicates(images: dict[str, ImageFeatures], past_names: list[str]) -> dict[str, str]:
    """Map each name in `images` to its first near-duplicate in `past_names`, or else to itself."""
    names = list(dict.fromkeys([*past_names, *images]))
    past_count = len(set(past_names))
    hashes = np.array([images[name].perceptual_hash for name in names], dtype=np.int16)
    measures = np.array([[images[name].measures[key] or 0 for key in MEASURES] for name in names])
    is_canonical = np.zeros(len(names), dtype=bool)
    canonical_names = {}
    for index, name in enumerate(names):
        # The measures are a cheap filter before the hashes are compared.
        tolerances = [
            DUPLICATE_BRIGHTNESS_TOLERANCE,
            DUPLICATE_CONTRAST_TOLERANCE,
            DUPLICATE_RELATIVE_ASPECT_TOLERANCE * measures[index, MEASURES.index("aspect")],
            DUPLICATE_SECONDS_TOLERANCE,
        ]
        has_similar_measures = (np.abs(measures - measures[index]) <= tolerances).all(axis=1)
        similar_indices = np.flatnonzero(is_canonical & has_similar_measures)
        differences = np.abs(hashes[similar_indices] - hashes[index])
        duplicate_indices = similar_indices[
            (differences.mean(axis=1) < DUPLICATE_MEAN_PIXEL_DIFFERENCE)
            & (differences.max(axis=1) < DUPLICATE_MAX_PIXEL_DIFFERENCE)
        ]
        if len(duplicate_indices):
            canonical_names[name] = names[duplicate_indices[0]]
        else:
            canonical_names[name] = name
            is_canonical[index] = index < past_count
    return canonical_names
