from preflight.decisions.nearest_neighbors import find_similar_ads
from preflight.workspace import get_workspace


def model(dbt, session):
    candidates = dbt.ref("preflight", "int_explained_candidates").select(
        "ad_id, model_version, unnest(features)"
    )
    volumes = dbt.ref("preflight", "dim_ads").select("ad_key, coalesce(impressions, spend) as size")
    # Ties in similarity go to the first row, which is the ad with the most delivery.
    past_ads = (
        dbt.ref("preflight", "ml_training_examples")
        .filter("not is_outside")
        .join(volumes, "ad_key")
        .order("size desc, content_hash")
    )
    scorer = get_workspace().scorer
    return find_similar_ads(scorer, candidates.to_arrow_table(), past_ads.to_arrow_table())
