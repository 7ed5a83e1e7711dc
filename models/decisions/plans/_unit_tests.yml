unit_tests:
  - name: test_plan_ads_share_campaign_line_by_recent_delivery
    model: int_plan_ads
    given:
      - input: ref('preflight', 'int_report_coverage')
        rows: []
      - input: ref('preflight', 'int_plan_lines')
        format: csv
        rows: |
          sheet_id,line,plan,budget_entity_type,ad_id,ad_key,budget
          1,2,spring,campaign,leader,leader,1000
          1,2,spring,campaign,follower,follower,1000
          1,2,spring,campaign,new,,1000
      - input: ref('preflight', 'int_ad_snapshots')
        format: csv
        rows: |
          is_backtest,ad_key,ad_id,run_rate_spend
          false,leader,leader,90
          false,follower,follower,10
      - input: ref('preflight', 'dim_ads')
        rows: []
      - input: ref('preflight', 'int_candidate_rankings')
        rows: []
      - input: ref('preflight', 'int_launched_candidates')
        rows: []
    expect:
      format: csv
      rows: |
        scenario_type,ad_id,budget
        user_plan,leader,1800
        user_plan,follower,200
        user_plan,new,1000
        run_rate,leader,630
        run_rate,follower,70

  - name: test_budget_bounds_lie_between_plan_and_advice_and_cap_tests
    model: int_budget_bounds
    given:
      - input: ref('preflight', 'int_plan_ads')
        format: csv
        rows: |
          scenario,scenario_type,ad_id,ad_key,is_candidate,budget_key,budget,days
          1,user_plan,paused,paused,false,raised,700,7
          1,user_plan,sibling,sibling,false,raised,700,7
          1,user_plan,lower,lower,false,lowered,700,7
          1,user_plan,keep,keep,false,unchanged,700,7
          1,user_plan,launch,,true,,1000,7
          1,user_plan,test,,true,,1000,7
      - input: ref('preflight', 'int_running_verdicts')
        format: csv
        rows: |
          ad_key,verdict,run_rate_spend
          paused,stop,100
          sibling,scale,100
          lower,keep,100
          keep,keep,100
      - input: ref('preflight', 'int_budget_changes')
        format: csv
        rows: |
          is_backtest,budget_key,budget_change
          false,raised,0.25
          false,lowered,-0.25
          false,unchanged,0
      - input: ref('preflight', 'int_candidate_verdicts')
        format: csv
        rows: |
          ad_id,verdict,target_ratio,test_budget
          launch,launch,1.5,150
          test,test_small,1,120
      - input: ref('preflight', 'stg_settings')
        format: csv
        rows: |
          setting,value
          min_share,0.5
          max_share,2
    expect:
      format: csv
      rows: |
        ad_id,min_budget,max_budget
        paused,0,0
        sibling,1400,1750
        lower,525,700
        keep,700,700
        launch,500,2000
        test,120,120

  - name: test_budget_allocation_fills_by_priority_and_splits_ties
    model: int_budget_allocation
    given:
      - input: ref('preflight', 'int_budget_bounds')
        format: csv
        rows: |
          pool_id,ad_id,pool_budget,min_budget,max_budget,priority
          1,first,100,10,50,2
          1,tied_a,100,10,50,1
          1,tied_b,100,10,50,1
          1,last,100,10,50,0.5
          2,capped,100,0,30,1
    expect:
      format: csv
      rows: |
        ad_id,recommended_budget
        first,50
        tied_a,20
        tied_b,20
        last,10
        capped,30

  - name: test_plan_expectations_apply_spend_elasticity_to_daily_budget
    model: int_plan_expectations
    given:
      - input: ref('preflight', 'int_event_uplifts')
        rows: []
      - input: ref('preflight', 'int_plan_ads')
        format: csv
        rows: |
          cutoff_key,is_candidate,scenario,ad_id,ad_key,budget,days
          current,false,1,a,a,700,7
          current,false,2,a,a,2800,7
          current,false,3,a,a,2800,28
      - input: ref('preflight', 'int_budget_allocation')
        rows: []
      - input: ref('preflight', 'int_goal_forecasts')
        format: csv
        rows: |
          cutoff_key,ad_key,has_run,is_running,week_spend,spend_day_mask,daily_spend,spend_elasticity,decayed_spend
          current,a,true,true,700,127,100,0.5,1
      - input: ref('preflight', 'ml_ad_forecasts')
        format: csv
        rows: |
          ad_key,task,estimate,mean_factor,log_error_sd,level_sd
          a,cpa,8,1,0.3,0.1
      - input: ref('preflight', 'ml_candidate_forecasts')
        rows: []
      - input: ref('preflight', 'int_candidate_rankings')
        rows: []
      - input: ref('preflight', 'ml_served_models')
        rows: []
    expect:
      format: csv
      rows: |
        scenario,expected,spend_effect
        1,87.5,0
        2,175,-0.5
        3,350,0
