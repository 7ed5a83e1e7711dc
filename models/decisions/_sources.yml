sources:
  - name: preflight_forecast_log
    description: >
      An append-only log of each publication's forecasts. It is stored outside the database, so a
      full refresh does not affect it. Each entry is a directory named with its UTC timestamp.
    config:
      meta:
        external_location: >-
          read_parquet(preflight_list_log_files('{name}'),
          union_by_name = true, filename = true, hive_partitioning = false)
    tables:
      - name: actions
      - name: candidate_launches
      - name: creative_predictions
      - name: plan_forecast
