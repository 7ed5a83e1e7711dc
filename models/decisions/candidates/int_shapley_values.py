from preflight.decisions.shapley import compute_shapley_values
from preflight.workspace import get_workspace


def model(dbt, session):
    candidates = dbt.ref("preflight", "int_explained_candidates")
    features = candidates.select("ad_id, model_version, unnest(features)")
    return compute_shapley_values(get_workspace().scorer, features.to_arrow_table())
