from preflight.ingest.discovery import list_input_files, parse_partitions


def test_list_input_files_returns_settings_first_and_ignores_hidden_files(tmp_path):
    (tmp_path / "history").mkdir()
    for name in ("history/ads.csv", "history/~$ads.xlsx", "history/notes.md", "settings.csv"):
        (tmp_path / name).touch()
    (tmp_path / "history/ads.csv:Zone.Identifier").touch()
    assert list(list_input_files(tmp_path)) == [
        ("settings", tmp_path / "settings.csv"),
        ("history", tmp_path / "history/ads.csv"),
    ]


def test_parse_partitions_decodes_values_and_joins_date_parts():
    actual = parse_partitions("history/account=A%20B/year=2026/month=02/day=03/part.parquet")
    assert actual == {"account": "A B", "date": "2026-02-03"}
