unit_tests:
  - name: test_backtest_cutoffs_require_spend_in_the_weeks_before_and_after
    description: >
      Weeks are counted back from the earliest end among the current accounts, March 29. The week
      after March 8 has no spend, which excludes March 8 and March 15.
    model: ml_backtest_cutoffs
    given:
      - input: ref('preflight', 'dim_ads')
        format: csv
        rows: |
          ad_key,is_external,first_day,last_day
          first_party,false,2026-02-16,2026-03-30
          external,true,2026-03-10,2026-03-11
      - input: ref('preflight', 'fct_ad_metrics')
        format: csv
        rows: |
          ad_key,period_start,period_end,spend
          first_party,2026-02-16,2026-02-16,10
          first_party,2026-02-25,2026-02-25,10
          first_party,2026-03-04,2026-03-04,10
          first_party,2026-03-11,2026-03-11,0
          external,2026-03-11,2026-03-11,10
          first_party,2026-03-18,2026-03-18,10
          first_party,2026-03-25,2026-03-25,10
          first_party,2026-03-30,2026-03-30,10
      - input: ref('preflight', 'int_report_coverage')
        format: csv
        rows: |
          account,last_complete_day
          current,2026-03-30
          one day behind,2026-03-29
          inactive,2026-01-31
    expect:
      rows: [{as_of: 2026-03-01}, {as_of: 2026-03-22}]

  - name: test_backtest_cutoffs_are_empty_for_lifetime_totals
    model: ml_backtest_cutoffs
    given:
      - input: ref('preflight', 'dim_ads')
        format: csv
        rows: |
          ad_key,is_external,first_day,last_day
          first,false,2026-03-01,2026-03-01
          second,false,2026-03-18,2026-03-18
          third,false,2026-03-29,2026-03-29
      - input: ref('preflight', 'fct_ad_metrics')
        format: csv
        rows: |
          ad_key,period_start,period_end,spend
          first,2026-03-01,2026-03-01,10
          second,2026-03-18,2026-03-18,10
          third,2026-03-29,2026-03-29,10
      - input: ref('preflight', 'int_report_coverage')
        rows: [{last_complete_day: 2026-03-29}]
    expect:
      rows: []

  - name: test_backtest_cutoffs_accept_any_date
    model: ml_backtest_cutoffs
    overrides:
      vars:
        cut_offs: 2026-06-17, 2026-06-19
    given:
      - input: ref('preflight', 'dim_ads')
        format: csv
        rows: |
          ad_key,is_external,first_day,last_day
          a,false,2026-06-01,2026-06-28
      - input: ref('preflight', 'fct_ad_metrics')
        format: csv
        rows: |
          ad_key,period_start,period_end,spend
          a,2026-06-01,2026-06-01,10
          a,2026-06-28,2026-06-28,10
      - input: ref('preflight', 'int_report_coverage')
        rows: []
    expect:
      format: csv
      rows: |
        as_of
        2026-06-17
        2026-06-19
