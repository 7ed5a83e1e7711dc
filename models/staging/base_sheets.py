from preflight.ingest.loader import load_input_files
from preflight.workspace import get_workspace


def model(dbt, session):
    seeds = {
        "fields": dbt.ref("preflight", "fields"),
        "header_names": dbt.ref("preflight", "header_names"),
        "header_patterns": dbt.ref("preflight", "header_patterns"),
        "file_sources": dbt.ref("preflight", "file_sources"),
    }
    host_history = dbt.ref("preflight", "base_host_history")
    workspace = get_workspace()
    return load_input_files(workspace.data, workspace.ingest_cache, seeds, host_history)
