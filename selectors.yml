selectors:
  - name: candidates
    description: >
      Scores and publishes candidates/ and plans/ with the history and the model version of the last
      whole build. It fails if any other input has changed.
    definition:
      union:
        - base_sheets
        - assert_history_is_unchanged
        - stg_candidates
        - stg_plans
        - int_excluded_rows
        - ingest_columns
        - ingest_files
        - ingest_rejects
        - int_exchange_rates
        - int_candidate_accounts
        - int_creative_tags
        - dim_candidates
        - int_plan_lines
        - int_validation_errors
        - ml_ad_media
        - ml_candidate_features
        - ml_candidate_scores
        - ml_candidate_forecasts+
        - int_goals
        - int_frozen_forecasts
        - int_launched_candidates+
        - int_candidate_rankings+
        - candidate_launches
        - creative_ads+
        - data_gaps
        - drift
        - frozen_forecasts
        - track_record
