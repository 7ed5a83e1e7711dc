"""The report's queries agree with its exposure in dbt's lineage."""

import json
import re
from pathlib import Path

import duckdb
import yaml

PROJECT_DIRECTORY = Path(__file__).parents[3]


def walk_nodes(node):
    """Yield every dictionary in the parsed JSON value `node`."""
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from walk_nodes(child)


def find_table_names(query):
    """Return the names of the tables that `query` reads, according to DuckDB's parser."""
    [(syntax_tree,)] = duckdb.execute("select json_serialize_sql(?)", [query]).fetchall()
    nodes = list(walk_nodes(json.loads(syntax_tree)))
    assert not nodes[0]["error"], nodes[0]
    relation_names = {node["table_name"] for node in nodes if node.get("type") == "BASE_TABLE"}
    cte_names = {
        cte["key"] for node in nodes if "cte_map" in node for cte in node["cte_map"]["map"]
    }
    return relation_names - cte_names


def test_report_exposure_lists_exactly_the_queried_tables():
    query_files = (PROJECT_DIRECTORY / "python/preflight/report/queries").glob("*.sql")
    queried_tables = {name for file in query_files for name in find_table_names(file.read_text())}
    exposures = yaml.safe_load((PROJECT_DIRECTORY / "models/marts/_exposures.yml").read_text())
    [exposure] = [item for item in exposures["exposures"] if item["name"] == "preflight_report"]
    exposed_tables = re.findall(r"ref\('preflight', '(\w+)'\)", " ".join(exposure["depends_on"]))
    assert sorted(exposed_tables) == sorted(queried_tables)
