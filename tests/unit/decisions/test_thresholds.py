import csv
import re
from pathlib import Path

PROJECT_DIRECTORY = Path(__file__).parents[3]


def test_decision_thresholds_seed_defines_exactly_the_names_that_sql_uses():
    # Jinja renders an undefined name as an empty string, which can still be valid SQL.
    used_names = {
        name
        for pattern in ("models/**/*.sql", "macros/**/*.sql")
        for path in PROJECT_DIRECTORY.glob(pattern)
        for name in re.findall(r"\{\{ thresholds\.(\w+)", path.read_text(encoding="utf-8"))
    }
    with (PROJECT_DIRECTORY / "seeds/decision_thresholds.csv").open(encoding="utf-8") as file:
        defined_names = [row["name"] for row in csv.DictReader(file)]
    assert sorted(defined_names) == sorted(used_names)
