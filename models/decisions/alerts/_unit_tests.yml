unit_tests:
  - name: test_alert_download_gap_reports_uncovered_days
    model: int_alert_download_gap
    given:
      - input: ref('preflight', 'int_ad_snapshots')
        format: csv
        rows: |
          is_backtest,ad_key,account,reference_date
          false,1,with_gap,2026-03-31
          false,2,ends_early,2026-03-26
      - input: ref('preflight', 'fct_ad_metrics')
        format: csv
        rows: |
          ad_key,period_start,period_end,spend
          1,2026-03-01,2026-03-24,10
          1,2026-03-29,2026-03-31,10
          2,2026-03-01,2026-03-26,10
      - input: ref('preflight', 'int_recent_daily_metrics')
        rows: []
      - input: ref('preflight', 'ml_backtest_cutoffs')
        format: csv
        rows: |
          as_of
          2026-03-24
    expect:
      format: csv
      rows: |
        account,start_date,end_date,withholds_advice
        with_gap,2026-03-25,2026-03-28,true

  - name: test_alert_download_behind_reports_segment_that_ends_early
    model: int_alert_download_behind
    given:
      - input: ref('preflight', 'int_ad_snapshots')
        format: csv
        rows: |
          is_backtest,ad_key,account,reference_date
          false,1,with_gap,2026-03-31
          false,2,ends_early,2026-03-26
    expect:
      format: csv
      rows: |
        account,start_date,end_date,withholds_advice
        ends_early,2026-03-27,2026-03-31,true

  - name: test_alert_cost_jump_ignores_noise_outages_and_spend_increases
    model: int_alert_cost_jump
    given:
      - input: ref('preflight', 'int_recent_daily_metrics')
        format: sql
        rows: |
          -- Every account has spend 100, 10,000 impressions and the baseline's conversions
          -- per day, except in the last three days.
          select
              account,
              null::varchar as network,
              null::varchar as conversion_event,
              date '2026-03-31' as reference_date,
              age_days,
              if(age_days < 3, recent_spend, 100) as spend,
              spend as matured_spend,
              if(age_days < 3, recent_impressions, 10000) as impressions,
              if(age_days < 3, recent_conversions, baseline_conversions) as conversions
          from range(28) as days (age_days)
          cross join (values
              ('cpm_doubled', 100, 5000, 50, 50),
              ('cpa_doubled', 100, 10000, 25, 50),
              ('cpa_doubled_low_counts', 100, 10000, 1, 2),
              ('cpa_doubled_in_outage', 100, 10000, 25, 50),
              ('spend_quadrupled', 400, 20000, 100, 50)
          ) as accounts (
              account, recent_spend, recent_impressions, recent_conversions, baseline_conversions
          )
      - input: ref('preflight', 'int_alert_tracking_stopped')
        format: csv
        rows: |
          account
          cpa_doubled_in_outage
    expect:
      format: csv
      rows: |
        account,task,start_date,observed_value,baseline_value
        cpm_doubled,cpm,2026-03-29,20,10
        cpa_doubled,cpa,2026-03-29,4,2

  - name: test_alert_ad_stopped_reports_only_efficient_ads_that_are_not_paused
    model: int_alert_ad_stopped
    given:
      - input: ref('preflight', 'int_recent_daily_metrics')
        format: sql
        rows: |
          select
              ad_key,
              account,
              null::varchar as network,
              null::varchar as conversion_event,
              date '2026-03-31' - age_days::integer as date,
              age_days,
              100 as spend,
              conversions
          from range(14) as days (age_days)
          cross join (values
              ('stopped', 'a', 3, 10),
              ('inefficient', 'a', 3, 1),
              ('running', 'a', 0, 10),
              ('paused', 'b', 3, 10),
              ('one_day_inactive', 'c', 1, 10)
          ) as ads (ad_key, account, inactive_days, conversions)
          where age_days >= inactive_days
      - input: ref('preflight', 'dim_ads')
        format: csv
        rows: |
          ad_key,status
          stopped,
          inefficient,
          running,
          paused,off
          one_day_inactive,
    expect:
      format: csv
      rows: |
        ad_key,start_date,baseline_value
        stopped,2026-03-29,100

  - name: test_alert_no_conversions_compares_unconverted_spend_with_baseline_cpa
    model: int_alert_no_conversions
    given:
      - input: ref('preflight', 'int_ad_snapshots')
        format: csv
        rows: |
          is_backtest,ad_key,account,conversion_event,reference_date
          false,1,above_limit,purchase,2026-03-31
          false,2,below_limit,purchase,2026-03-31
          false,3,never_converted,purchase,2026-03-31
          false,4,in_outage,purchase,2026-03-31
      - input: ref('preflight', 'fct_ad_metrics')
        format: csv
        rows: |
          ad_key,period_start,period_end,spend,conversions
          1,2026-03-01,2026-03-24,100,10
          1,2026-03-25,2026-03-31,60,0
          2,2026-03-01,2026-03-24,100,10
          2,2026-03-25,2026-03-31,40,0
          3,2026-03-25,2026-03-31,40,0
          4,2026-03-01,2026-03-24,100,10
          4,2026-03-25,2026-03-31,60,0
      - input: ref('preflight', 'int_alert_tracking_stopped')
        format: csv
        rows: |
          account,conversion_event,withholds_advice
          in_outage,purchase,true
    expect:
      format: csv
      rows: |
        account,start_date,observed_value,withholds_advice
        above_limit,2026-03-25,60,true
        never_converted,2026-03-25,40,true
