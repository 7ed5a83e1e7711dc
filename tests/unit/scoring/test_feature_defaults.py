import pyarrow as pa

from preflight.scoring.feature_defaults import compute_modes, impute_modes


def test_impute_modes_prefers_narrowest_scope_within_account():
    columns = ("account", "campaign_id", "objective", "spend")
    rows = [
        ("a", "small", "traffic", 1),
        ("a", "large", "sales", 10),
        ("b", "new", "reach", 100),
        ("a", "small", None, 0),
        ("a", "new", None, 0),
    ]
    ads = pa.Table.from_pylist(
        [
            dict(zip(columns, row, strict=True), network="meta", level_key=row[0], impressions=1)
            for row in rows
        ]
    )
    imputed = impute_modes(ads["objective"], ads, compute_modes(ads, "objective"))
    assert imputed.to_pylist() == ["traffic", "sales", "reach", "traffic", "sales"]
