from preflight.scoring.batches import score_in_batches
from preflight.workspace import get_workspace


def model(dbt, session):
    candidates = dbt.ref("preflight", "ml_candidate_features")
    versions = dbt.ref("preflight", "ml_stored_versions").filter("is_served")
    tasks = dbt.ref("preflight", "tasks")
    return score_in_batches(candidates, versions, tasks, get_workspace().scorer)
