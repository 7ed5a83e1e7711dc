def test_format_invalid_cell_names_field_and_value_of_invalid_cells_only(evaluate_sql):
    select_list = """
        {{ preflight.parse_cells(["cell"]) }},
        if(
            {{ preflight.has_invalid_cell(["cell"]) }},
            {{ preflight.format_invalid_cell(["cell"]) }},
            'valid'
        )
    """
    assert evaluate_sql(select_list, ["5", "2.5%", "", None, "-1", '"5 bln"']) == [
        *["valid"] * 4,
        'cell "-1" is not a number of 0 or more',
        'cell "5 bln" is not a number of 0 or more',
    ]
