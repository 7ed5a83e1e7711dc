import pytest

from preflight.ingest.row_classifier import RowClassifier, RowStatus

HEADER = ["Campaign", "Ad", "Impressions"]


def classify_cells(cell_rows, *, is_platform_export=True):
    rows = list(enumerate(cell_rows, 2))
    classifier = RowClassifier(HEADER, [0, 1], 2, rows, is_platform_export=is_platform_export)
    return list(classifier.classify_rows(rows))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["Spring", "Hero", "5"], RowStatus.USABLE),
        (["Total", "Hero", "5"], RowStatus.USABLE),
        (["Total: Account", "", "5"], RowStatus.TOTAL),
        (["", "합계", "5"], RowStatus.TOTAL),
        (HEADER, RowStatus.SKIPPED),
        (["© 2026 Microsoft"], RowStatus.SKIPPED),
        (["Figures may be delayed by three hours"], RowStatus.SKIPPED),
    ],
)
def test_classify_rows_assigns_status_without_error_message(cells, expected):
    [row] = classify_cells([cells])
    assert (row.status, row.error_message) == (expected, None)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["Spring", "Hero", "1", "200"], RowStatus.EXTRA_CELLS),
        (["Spring", "Hero"], RowStatus.MISSING_CELLS),
    ],
)
def test_classify_rows_reports_wrong_cell_count(cells, expected):
    [row] = classify_cells([cells])
    assert row.status is expected
    assert f"{len(cells)} cells under 3 headers" in row.error_message


def test_classify_rows_pads_short_row_of_handwritten_file():
    [row] = classify_cells([["Spring", "Hero"]], is_platform_export=False)
    assert (row.status, row.cells) == (RowStatus.USABLE, ["Spring", "Hero", ""])


def test_classify_rows_skips_pivot_subtotal_and_fills_labels():
    subtotal, *children = classify_cells([["Spring", "All", "12"], ["", "A", "5"], ["", "B", "7"]])
    assert subtotal.status is RowStatus.SKIPPED
    assert [row.cells for row in children] == [["Spring", "A", "5"], ["Spring", "B", "7"]]


def test_classify_rows_keeps_ad_named_all_that_is_not_a_sum():
    first, _ = classify_cells([["Spring", "All", "9"], ["Spring", "A", "5"]])
    assert (first.status, first.cells) == (RowStatus.USABLE, ["Spring", "All", "9"])
