unit_tests:
  - name: test_backtest_lift_is_discounted_when_past_advice_had_no_effect
    model: int_backtest_lift
    given:
      - input: ref('preflight', 'int_backtest_ads')
        format: csv
        rows: |
          as_of,spend,efficiency,goal_outcome,budget_multiplier,has_run
          2026-03-01,100,1,20,0,true
          2026-03-01,100,3,20,2,true
      - input: ref('preflight', 'int_budget_allocation')
        format: csv
        rows: |
          scenario,pool_id,is_published,pool_budget,efficiency,budget,recommended_budget
          1,1,true,200,1,100,0
          1,1,true,200,3,100,200
    expect:
      format: csv
      rows: |
        scenario,predicted_lift,calibrated_lift
        1,0.5,0.022727
