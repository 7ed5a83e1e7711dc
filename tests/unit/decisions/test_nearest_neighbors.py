import pyarrow as pa

from preflight.arrays import set_column
from preflight.decisions.nearest_neighbors import find_similar_ads


def test_find_similar_ads_ranks_identical_ad_first_within_account(scorer, version, candidates):
    past_ads = version.read_table("reference.parquet")
    past_ads = set_column(past_ads, "ad_key", pa.array(map(str, range(len(past_ads)))))
    accounts = ["Acme", "Orbit"] * (len(past_ads) // 2)
    past_ads = set_column(past_ads, "account", pa.array(accounts))
    candidates = set_column(candidates, "account", pa.repeat("Acme", len(candidates)))

    neighbors = find_similar_ads(scorer, candidates, past_ads).to_pandas()

    assert {accounts[int(key)] for key in neighbors.past_ad_key} == {"Acme"}
    nearest = neighbors.groupby("ad_id").first().loc[["a", "c"]]
    assert nearest.past_ad_key.tolist() == ["0", "2"]
    assert nearest.similarity.tolist() == [1, 1]
