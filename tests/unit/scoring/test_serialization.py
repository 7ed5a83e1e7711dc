import pyarrow as pa
import pyarrow.parquet as pq

from preflight.features.encoders import EncoderRegistry
from preflight.registry.store import StoredVersion, save_version
from preflight.scoring.forecasts import score_ads
from preflight.scoring.serialization import load_ad_model, serialize_ad_model


def test_serialize_ad_model_reproduces_format_2_files(tmp_path, unpack_version):
    version = unpack_version("stored_in_format_2")
    files = serialize_ad_model(load_ad_model(version, EncoderRegistry(tmp_path)))

    model_files = {
        name for name in version.manifest["files"] if name.startswith(("ctr.", "cpm.", "cpa."))
    }
    assert set(files) == {"account.json", "task_models.json", *model_files}
    for name, content in files.items():
        if name.endswith(".parquet"):
            assert pq.read_table(pa.BufferReader(content)) == version.read_table(name), name
        else:
            assert content == version.read_bytes(name), name


def test_load_ad_model_scores_equally_after_format_1_is_saved_as_format_2(tmp_path, unpack_version):
    version, encoders = unpack_version("stored_in_format_1"), EncoderRegistry(tmp_path)
    original = load_ad_model(version, encoders)
    save_version(tmp_path / "migrated", serialize_ad_model(original), {"kind": "ads"})
    migrated = load_ad_model(StoredVersion.open(tmp_path / "migrated"), encoders)
    ads = version.read_table("reference.parquet")
    assert score_ads(migrated, original.tasks, ads) == score_ads(original, original.tasks, ads)
