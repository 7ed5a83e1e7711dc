unit_tests:
  - name: test_candidate_actions_flag_learning_reset_and_spread_budget_over_own_days
    model: int_candidate_actions
    given:
      - input: ref('preflight', 'int_candidate_verdicts')
        format: csv
        rows: |
          ad_id,network,ad_set_key,verdict,is_running,rank,test_budget,test_days
          joins_meta,meta,running,launch,false,1,700,4
          new_ad_set,meta,new,test_small,false,2,400,4
          joins_google,google,running,test_small,false,3,400,4
      - input: ref('preflight', 'int_plan_recommendations')
        format: csv
        rows: |
          is_candidate,ad_id,recommended_budget,days
          true,joins_meta,2800,28
      - input: ref('preflight', 'int_ad_snapshots')
        format: csv
        rows: |
          is_backtest,is_running,network,ad_set_key
          false,true,meta,running
    expect:
      format: csv
      rows: |
        ad_id,restarts_learning,daily_budget,spending_days
        joins_meta,true,100,28
        new_ad_set,false,100,4
        joins_google,false,100,4
