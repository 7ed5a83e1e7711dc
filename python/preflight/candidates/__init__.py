"""Score candidates with the published model version, without dbt."""
