unit_tests:
  - name: test_pause_signals_compare_ad_with_siblings_in_its_budget
    model: int_pause_signals
    given:
      - input: ref('preflight', 'int_goal_forecasts')
        format: csv
        rows: |
          cutoff_key,account,budget_key,ad_key,level,has_run,is_running,audience_type,run_rate_spend,week_spend,efficiency,expected_cost_per_event,relative_variance
          current,a,1,ahead,ad,true,true,prospecting,100,700,0.1,10,0.01
          current,a,1,behind,ad,true,true,prospecting,100,700,0.04,25,0.01
          current,a,1,tiny,ad,true,true,prospecting,0.15,1.05,0.01,100,0.01
          current,a,1,retargeting,ad,true,true,retargeting,100,700,0.5,2,0.01
          current,a,2,only_ad,ad,true,true,prospecting,100,700,0.001,1000,0.01
          current,a,3,close,ad,true,true,prospecting,100,700,0.095,10.5263,0.01
          current,a,3,typical,ad,true,true,prospecting,100,700,0.1,10,0.01
          current,a,4,dominant,ad,true,true,prospecting,1000,7000,0.05,20,0.01
          current,a,4,small,ad,true,true,prospecting,10,70,0.1,10,0.01
    expect:
      format: csv
      rows: |
        ad_key,signal_code
        ahead,ahead_of_siblings
        behind,behind_siblings
        tiny,low_spend
        retargeting,no_siblings
        only_ad,no_siblings
        close,inconclusive
        typical,inconclusive
        dominant,small_siblings
        small,ahead_of_siblings

  - name: test_budget_signals_compare_budget_with_its_pool_or_user_target
    model: int_budget_signals
    given:
      - input: ref('preflight', 'int_goal_forecasts')
        format: csv
        rows: |
          cutoff_key,network,budget_key,campaign_name,audience_type,has_run,is_running,goal,goal_exponent,run_rate_spend,efficiency,expected_cost_per_event,relative_variance,level_sd
          current,meta,ahead,,prospecting,true,true,cpa,-1,100,0.2,5,0.01,0.1
          current,meta,behind,,prospecting,true,true,cpa,-1,100,0.1,10,0.01,0.1
          current,meta,tiny,,prospecting,true,true,cpa,-1,0.15,0.01,100,0.01,0.1
          current,google,generic,,prospecting,true,true,cpa,-1,100,1,1,0.01,0.1
          current,google,brand,,brand_search,true,true,cpa,-1,100,5,0.2,0.01,0.1
          current,tiktok,mixed,,prospecting,true,true,cpa,-1,50,0.1,10,0.01,0.1
          current,tiktok,mixed,,retargeting,true,true,cpa,-1,50,0.1,10,0.01,0.1
          current,reddit,targeted,Spring,prospecting,true,true,cpa,-1,100,0.1,10,0.01,0.1
      - input: ref('preflight', 'stg_settings')
        format: csv
        rows: |
          setting,value,currency
          floor_cpa_spring,20,BRL
      - input: ref('preflight', 'int_exchange_rates')
        format: csv
        rows: |
          currency_label,is_directory_scope,user_input_rate
          BRL,true,0.2
    expect:
      format: csv
      rows: |
        budget_key,signal_code,direction
        ahead,above_benchmark,1
        behind,below_benchmark,-1
        tiny,low_spend,0
        generic,no_peers,0
        brand,no_peers,0
        mixed,mixed_pools,0
        targeted,below_benchmark,-1

  - name: test_advice_validation_uses_only_earlier_weeks
    model: int_advice_validation
    given:
      - input: ref('preflight', 'int_pause_signals')
        format: csv
        rows: |
          cutoff_key,is_backtest,reference_date,account,budget_key,signal_code,next_week_outcome,next_week_exposure
          2026-03-01,true,2026-03-01,gained,1,behind_siblings,5,100
          2026-03-01,true,2026-03-01,gained,1,inconclusive,20,100
          2026-03-01,true,2026-03-01,lost,2,behind_siblings,20,100
          2026-03-01,true,2026-03-01,lost,2,inconclusive,5,100
      - input: ref('preflight', 'int_budget_signals')
        rows: []
      - input: ref('preflight', 'stg_settings')
        format: csv
        rows: |
          setting,value
          max_step,0.2
      - input: ref('preflight', 'int_ad_snapshots')
        format: csv
        rows: |
          cutoff_key,is_backtest,reference_date,account,history_days,has_run,is_running
          current,false,2026-03-08,gained,40,true,true
          current,false,2026-03-08,lost,40,true,true
          current,false,2026-03-08,new,7,true,true
          2026-03-01,true,2026-03-01,lost,33,true,true
    expect:
      format: csv
      rows: |
        cutoff_key,account,validation_code
        current,gained,passed
        current,lost,lost
        current,new,untested
        2026-03-01,lost,passed

  - name: test_pauses_are_limited_without_validation_and_flag_emptied_ad_set
    model: int_pauses
    given:
      - input: ref('preflight', 'int_pause_signals')
        format: csv
        rows: |
          cutoff_key,is_backtest,account,ad_id,ad_set_key,signal_code,probability_behind_siblings,weekly_waste
          current,false,a,last_in_ad_set,1,behind_siblings,0.75,10
          current,false,a,one_of_two,2,behind_siblings,0.75,10
          current,false,a,kept,2,inconclusive,0.5,0
          current,false,alerted,in_outage,,behind_siblings,0.99,10
          current,false,lost,uncertain,,behind_siblings,0.75,90
          current,false,lost,first,,behind_siblings,0.99,40
          current,false,lost,second,,behind_siblings,0.99,30
          current,false,lost,third,,behind_siblings,0.99,20
          current,false,lost,fourth,,behind_siblings,0.99,15
          current,false,lost,fifth,,behind_siblings,0.99,10
          current,false,lost,sixth,,behind_siblings,0.99,5
      - input: ref('preflight', 'int_advice_validation')
        format: csv
        rows: |
          cutoff_key,account,validation_code
          current,a,passed
          current,lost,lost
          current,alerted,passed
      - input: ref('preflight', 'int_delivery_alerts')
        format: csv
        rows: |
          alert_type,account,withholds_advice
          tracking_stopped,alerted,true
    expect:
      format: csv
      rows: |
        ad_id,reason_code,is_paused,empties_ad_set
        last_in_ad_set,behind_siblings,true,true
        one_of_two,behind_siblings,true,false
        kept,inconclusive,false,false
        in_outage,blocked_by_alert,false,false
        uncertain,unvalidated,false,false
        first,behind_siblings,true,false
        second,behind_siblings,true,false
        third,behind_siblings,true,false
        fourth,behind_siblings,true,false
        fifth,behind_siblings,true,false
        sixth,unvalidated,false,false

  - name: test_budget_changes_sum_to_zero_unless_user_sets_target
    model: int_budget_changes
    given:
      - input: ref('preflight', 'int_budget_signals')
        format: csv
        rows: |
          cutoff_key,is_backtest,account,pool_id,budget_key,signal_code,direction,direction_probability,benchmark_ratio,daily_spend,budget_type,budget_amount,budget_currency,is_budget_underspent,was_budget_changed,user_target
          current,false,a,1,raised,above_benchmark,1,0.95,1.5,200,daily,200,USD,,false,
          current,false,a,1,lowered,below_benchmark,-1,0.95,0.5,100,daily,10003,KRW,,false,
          current,false,a,1,unchanged,inconclusive,0,0.95,1,500,,,,,false,
          current,false,a,2,alone,above_benchmark,1,0.95,1.5,100,,,,,false,
          current,false,a,3,targeted,above_benchmark,1,0.95,1.5,100,,,,,false,10
          current,false,a,4,best,above_benchmark,1,0.95,2,100,,,,,false,
          current,false,a,4,second_best,above_benchmark,1,0.95,1.5,100,,,,,false,
          current,false,a,4,small_donor,below_benchmark,-1,0.95,0.5,25,,,,,false,
      - input: ref('preflight', 'int_advice_validation')
        format: csv
        rows: |
          cutoff_key,account,validation_code
          current,a,passed
          current,lost,lost
          current,alerted,passed
      - input: ref('preflight', 'int_delivery_alerts')
        format: csv
        rows: |
          alert_type,account,withholds_advice
          tracking_stopped,alerted,true
      - input: ref('preflight', 'int_advice_outcomes')
        rows: []
      - input: ref('preflight', 'stg_settings')
        format: csv
        rows: |
          setting,value
          max_step,0.2
    expect:
      format: csv
      rows: |
        budget_key,reason_code,budget_change,new_budget_amount
        raised,above_benchmark,0.1,220
        lowered,below_benchmark,-0.2,8003
        unchanged,inconclusive,0,
        alone,no_counterpart,0,
        targeted,above_benchmark,0.2,
        best,above_benchmark,0.05,
        second_best,no_counterpart,0,
        small_donor,below_benchmark,-0.2,

  - name: test_budget_changes_exclude_budgets_that_cannot_take_a_step
    model: int_budget_changes
    given:
      - input: ref('preflight', 'int_budget_signals')
        format: csv
        rows: |
          cutoff_key,is_backtest,account,pool_id,budget_key,signal_code,direction,direction_probability,benchmark_ratio,daily_spend,budget_type,budget_amount,budget_currency,is_budget_underspent,was_budget_changed,user_target
          current,false,a,1,underspent,above_benchmark,1,0.95,1.5,50,daily,100,,true,false,10
          current,false,a,1,lifetime,above_benchmark,1,0.95,1.5,100,lifetime,3000,,,false,10
          current,false,a,1,shared,above_benchmark,1,0.95,1.5,100,shared,100,,,false,10
          current,false,a,1,edited,above_benchmark,1,0.95,1.5,100,,,,,true,10
          current,false,a,1,followed,above_benchmark,1,0.95,1.5,100,,,,,false,10
          current,false,alerted,2,in_outage,above_benchmark,1,0.95,1.5,100,,,,,false,10
          current,false,lost,3,uncertain,above_benchmark,1,0.7,1.5,100,,,,,false,10
      - input: ref('preflight', 'int_advice_validation')
        format: csv
        rows: |
          cutoff_key,account,validation_code
          current,a,passed
          current,lost,lost
          current,alerted,passed
      - input: ref('preflight', 'int_delivery_alerts')
        format: csv
        rows: |
          alert_type,account,withholds_advice
          tracking_stopped,alerted,true
      - input: ref('preflight', 'int_advice_outcomes')
        format: csv
        rows: |
          budget_key,action,was_followed,elapsed_days
          followed,raise,true,7
      - input: ref('preflight', 'stg_settings')
        format: csv
        rows: |
          setting,value
          max_step,0.2
    expect:
      format: csv
      rows: |
        budget_key,reason_code,budget_change
        underspent,underspent,0
        lifetime,manual_change,0
        shared,manual_change,0
        edited,settling,0
        followed,settling,0
        in_outage,blocked_by_alert,0
        uncertain,unvalidated,0

  - name: test_running_verdicts_scale_only_good_ads_of_raised_budget
    model: int_running_verdicts
    given:
      - input: ref('preflight', 'int_goal_forecasts')
        format: csv
        rows: |
          cutoff_key,is_backtest,ad_key,budget_key,goal_exponent,efficiency,week_spend,expected_cost_per_event
          current,false,good,1,-1,0.2,500,5
          current,false,weak,1,-1,0.09,500,5
          current,false,paused,1,-1,0.01,500,5
          current,false,ended,1,-1,0.2,500,5
      - input: ref('preflight', 'int_pauses')
        format: csv
        rows: |
          is_backtest,ad_key,budget_key,is_paused,run_rate_spend
          false,good,1,false,75
          false,weak,1,false,25
          false,paused,1,true,100
      - input: ref('preflight', 'int_budget_changes')
        format: csv
        rows: |
          is_backtest,budget_key,budget_change
          false,1,0.25
      - input: ref('preflight', 'int_budget_pools')
        format: csv
        rows: |
          baseline_efficiency
          0.1
      - input: ref('preflight', 'int_ad_fatigue')
        rows: []
      - input: ref('preflight', 'stg_settings')
        rows: []
      - input: ref('preflight', 'int_exchange_rates')
        rows: []
    expect:
      format: csv
      rows: |
        ad_key,verdict,advised_daily_spend
        good,scale,187.5
        weak,keep,62.5
        paused,stop,0
        ended,,
