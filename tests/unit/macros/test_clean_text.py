def test_clean_text_columns_trims_and_composes_text(evaluate_sql):
    cells = [" a\u00a0b ", "e\u0301", "", None]
    expected = ["a b", "\u00e9", None, None]
    assert evaluate_sql("{{ preflight.clean_text_columns(['cell']) }}", cells) == expected


def test_normalize_identifier_undoes_spreadsheet_formats(evaluate_sql):
    cells = ["1001.0", "v1.0", "TRUE", '="0042"']
    expected = ["1001", "v1.0", "true", "0042"]
    assert evaluate_sql("{{ preflight.normalize_identifier('cell') }}", cells) == expected
