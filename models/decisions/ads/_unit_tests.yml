unit_tests:
  - name: test_budget_pools_weight_benchmark_by_spend_and_separate_networks_and_audiences
    model: int_budget_pools
    given:
      - input: ref('preflight', 'int_goal_forecasts')
        format: csv
        rows: |
          ad_key,is_backtest,has_run,network,audience_type,efficiency,decayed_spend
          outlier,false,true,meta,prospecting,2.75,10
          large,false,true,meta,prospecting,0.25,90
          retargeting,false,true,meta,retargeting,4,50
          search,false,true,google,prospecting,8,50
    expect:
      format: csv
      rows: |
        network,audience_type,baseline_efficiency,median_to_mean_ratio
        meta,prospecting,0.5,0.5
        meta,retargeting,4,1
        google,prospecting,8,1

  - name: test_ad_snapshots_divide_spend_by_reported_days_since_start
    model: int_ad_snapshots
    overrides:
      macros:
        preflight.get_audience_type: "'prospecting'"
    given:
      - input: ref('preflight', 'dim_ads')
        format: csv
        rows: |
          ad_key,is_external,has_delivered,first_day,last_complete_day,last_day,is_running
          constant,false,true,2026-03-01,2026-03-31,2026-03-31,true
          resumed,false,true,2026-03-01,2026-03-31,2026-03-31,true
          intermittent,false,true,2026-03-01,2026-03-31,2026-03-31,true
      - input: ref('preflight', 'fct_ad_metrics')
        format: csv
        rows: |
          ad_key,period_start,period_end,spend
          constant,2026-03-25,2026-03-27,300
          constant,2026-03-30,2026-03-31,200
          resumed,2026-03-01,2026-03-01,50
          resumed,2026-03-30,2026-03-31,200
          intermittent,2026-03-22,2026-03-22,50
          intermittent,2026-03-31,2026-03-31,50
      - input: ref('preflight', 'ml_backtest_cutoffs')
        rows: []
      - input: ref('preflight', 'ml_ad_forecasts')
        rows: []
      - input: ref('preflight', 'int_ad_budgets')
        rows: []
      - input: ref('preflight', 'int_frozen_forecasts')
        rows: []
    expect:
      format: csv
      rows: |
        ad_key,daily_spend,run_rate_spend
        constant,100,100
        resumed,100,100
        intermittent,10,10

  - name: test_ad_fatigue_tests_slope_relative_to_segment_median
    model: int_ad_fatigue
    given:
      - input: ref('preflight', 'int_ad_trends')
        format: csv
        rows: |
          cutoff_key,ad_key,period_count,event_count,slope,slope_standard_error
          current,declining,28,100,-0.4,0.1
          current,rising_frequency,28,100,-0.3,0.1
          current,median,28,100,-0.1,0.1
          current,noisy,28,100,0.1,0.1
          current,improving,28,100,0.2,0.1
          current,too_few_events,28,29,-0.9,0.1
      - input: ref('preflight', 'int_running_ad_periods')
        format: csv
        rows: |
          cutoff_key,ad_key,week_offset,impressions,reach
          current,declining,0,,
          current,rising_frequency,-2,100,100
          current,rising_frequency,0,200,100
          current,median,0,,
          current,noisy,0,,
          current,improving,0,,
          current,too_few_events,0,,
    expect:
      format: csv
      rows: |
        ad_key,trend_code
        declining,declining
        rising_frequency,declining
        median,stable
        noisy,stable
        improving,improving
        too_few_events,
