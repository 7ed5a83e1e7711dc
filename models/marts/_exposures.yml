exposures:
  - name: preflight_report
    label: The report
    type: dashboard
    description: >
      published/report.html, the digest and the two workbooks. The dependencies are exactly the
      tables that python/preflight/report/queries/ reads, which a unit test checks.
    owner: {name: Preflight}
    depends_on:
      - ref('preflight', 'account')
      - ref('preflight', 'account_alerts')
      - ref('preflight', 'account_funnels')
      - ref('preflight', 'account_review')
      - ref('preflight', 'actions')
      - ref('preflight', 'ad_comparisons')
      - ref('preflight', 'ad_performance')
      - ref('preflight', 'ads_to_tag')
      - ref('preflight', 'advice_record')
      - ref('preflight', 'alerts')
      - ref('preflight', 'backtest_accounts')
      - ref('preflight', 'backtest_ads')
      - ref('preflight', 'backtest_weeks')
      - ref('preflight', 'blended_weeks')
      - ref('preflight', 'budget_curve')
      - ref('preflight', 'budget_moves')
      - ref('preflight', 'calendar_events')
      - ref('preflight', 'click_predictions')
      - ref('preflight', 'creative_ads')
      - ref('preflight', 'creative_briefs')
      - ref('preflight', 'creative_funnels')
      - ref('preflight', 'creative_review')
      - ref('preflight', 'creative_scorecard')
      - ref('preflight', 'data_gaps')
      - ref('preflight', 'ingest_files')
      - ref('preflight', 'marginal_returns')
      - ref('preflight', 'metric_changes')
      - ref('preflight', 'pacing')
      - ref('preflight', 'ingest_rejects')
      - ref('preflight', 'model_metrics')
      - ref('preflight', 'plan_advice')
      - ref('preflight', 'plan_forecast')
      - ref('preflight', 'plan_recommendation')
      - ref('preflight', 'plan_record')
      - ref('preflight', 'plan_totals')
      - ref('preflight', 'prediction_reasons')
      - ref('preflight', 'running_ads')
      - ref('preflight', 'similar_ads')
      - ref('preflight', 'table_a')
      - ref('preflight', 'tag_effects')
      - ref('preflight', 'task_status')
      - ref('preflight', 'track_record')
      - ref('preflight', 'what_ifs')

  - name: preflight_bi
    label: BI tools
    type: dashboard
    description: >
      published/preflight.duckdb and the Parquet files beside it. They contain every public table.
      The dependencies are the tables that dashboards most often join.
    owner: {name: Preflight}
    depends_on:
      - ref('preflight', 'ad_performance')
      - ref('preflight', 'creative_predictions')
      - ref('preflight', 'creative_scorecard')
      - ref('preflight', 'plan_forecast')
      - ref('preflight', 'plan_recommendation')
