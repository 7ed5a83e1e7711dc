import duckdb
import pyarrow.parquet as pq
import pytest

from preflight.errors import PreflightError
from preflight.ingest import file_reader

SAMPLE_LINES = "ad_id,impressions,spend,currency\na,10,1.5,\nb,10,2.5,\n"


@pytest.fixture
def read_as_large_file(tmp_path, registry, monkeypatch):
    """A function that reads a CSV text as a large file whose sample is its first three lines."""
    monkeypatch.setattr(file_reader, "LARGE_FILE_BYTES", 0)
    monkeypatch.setattr(file_reader, "SAMPLE_ROW_COUNT", 3)

    def read_text(text):
        path = tmp_path / "ads.csv"
        path.write_text(text, encoding="utf-8")
        reader = file_reader.FileReader(
            path=path,
            input_type="history",
            partitions={"date": "2026-02-03"},
            output_prefix=tmp_path / "output",
            registry=registry,
            settings={},
        )
        [record] = reader.read_sheets()
        return record

    return read_text


def test_read_sheets_reads_clean_large_file_in_place(read_as_large_file):
    record = read_as_large_file(SAMPLE_LINES + "c,10,5 bln,USD\nTotal,30,N/A,n/a\n")
    query = f"select ad_id, date, row_status from {record['relation']} order by ordinality"
    assert duckdb.sql(query).fetchall() == [
        ("a", "2026-02-03", "usable"),
        ("b", "2026-02-03", "usable"),
        ("c", "2026-02-03", "usable"),
        ("Total", "2026-02-03", "total"),
    ]


@pytest.mark.parametrize(
    ("last_lines", "expected"),
    [
        ("c,10,USD 12,\nd,10,500 lira,\n", [("12", "USD"), ("500", "TRY")]),
        ("c,10,€12,\nd,10,£5,\n", [("12", "EUR"), ("5", "GBP")]),
        ("c,10,12,euros\n", [("12", "EUR")]),
    ],
)
def test_read_sheets_detects_currencies_after_sample(read_as_large_file, last_lines, expected):
    record = read_as_large_file(SAMPLE_LINES + last_lines)
    rows = pq.read_table(record["parquet_path"]).to_pylist()
    assert [(row["spend"], row["currency"]) for row in rows[2:]] == expected


def test_read_sheets_applies_only_currency_after_sample_to_sheet(read_as_large_file):
    record = read_as_large_file("ad_id,spend\na,1\nb,2\nc,5000円\n")
    assert record["currency"] == "JPY"


def test_read_sheets_normalizes_formatted_cells_in_place(read_as_large_file):
    record = read_as_large_file(
        "Reporting starts;Campaign;Ad;Impressions;Cost\n"
        "30/01/2026;c;a;1.200;R$ 1,50\n31/01/2026;c;a;7;2\n1 fev 2026;c;a;20;R$ 1.234,50\n"
        ";Total;;1.227;1.238\n"
    )
    query = f"select period_start, impressions, spend, row_status from {record['relation']}"
    assert duckdb.sql(query).fetchall() == [
        ("2026-01-30", "1200", "1.50", "usable"),
        ("2026-01-31", "7", "2", "usable"),
        ("2026-02-01", "20", "1234.50", "usable"),
        (None, "1227", "1238", "total"),
    ]


def test_read_sheets_refuses_second_table_after_sample(read_as_large_file):
    with pytest.raises(PreflightError, match="several tables"):
        read_as_large_file(SAMPLE_LINES + "c,10,1,\nAd name,Spend,Impressions,\nd,2,50,\n")


@pytest.mark.parametrize(("extra_row_count", "is_read_in_place"), [(0, False), (1, True)])
def test_read_sheets_reads_long_parquet_file_in_place(
    tmp_path, registry, extra_row_count, is_read_in_place
):
    path, row_count = tmp_path / "ads.parquet", file_reader.LARGE_ROW_COUNT + extra_row_count
    rows = duckdb.sql(f"select 'a' || range as ad_id, 10 as impressions from range({row_count})")
    rows.write_parquet(str(path))
    reader = file_reader.FileReader(
        path=path,
        input_type="history",
        partitions={},
        output_prefix=tmp_path / "output",
        registry=registry,
        settings={},
    )
    [record] = reader.read_sheets()
    assert (record["rows_read"], "relation" in record) == (row_count, is_read_in_place)
