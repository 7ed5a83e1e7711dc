import shutil

import pyarrow as pa
import pytest

from helpers import FIXTURE_DIRECTORY
from preflight.arrays import set_column
from preflight.features.encoders import EncoderRegistry
from preflight.registry.store import list_stored_versions
from preflight.scoring.scorer import Scorer


@pytest.fixture
def version(tmp_path):
    shutil.unpack_archive(FIXTURE_DIRECTORY / "stored_in_format_2.zip", tmp_path)
    [stored_version] = list_stored_versions(tmp_path / "versions")
    return stored_version


@pytest.fixture
def scorer(tmp_path, version):
    return Scorer(version.directory.parent, EncoderRegistry(tmp_path))


@pytest.fixture
def candidates(version):
    """Return copies of the first three reference ads, with the ids `a`, `b` and `c`."""
    ads = version.read_table("reference.parquet").slice(0, 3)
    ads = set_column(ads, "ad_id", pa.array(["a", "b", "c"]))
    # These features are newer than the archive.
    for name in ("account_campaign", "account_ad_set"):
        ads = set_column(ads, name, pa.nulls(len(ads), pa.string()))
    return set_column(ads, "model_version", pa.repeat(version.directory.name, len(ads)))
