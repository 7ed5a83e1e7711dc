unit_tests:
  - name: test_candidate_verdicts_give_likelier_winners_earlier_and_larger_tests
    model: int_candidate_verdicts
    given:
      - input: ref('preflight', 'int_candidate_rankings')
        format: csv
        rows: |
          ad_id,target_ratio,log_ratio_sd,median_to_mean_ratio,group_size,is_group_tied,counts_conversions,cost_per_event,lacks_conversions,can_separate,pool_daily_spend
          above_target,2,0.4,1,5,false,true,10,false,true,100
          at_target,1,0.4,1,5,false,true,10,false,true,100
          slightly_below,0.9,0.4,1,5,false,true,10,false,true,100
          far_below,0.4,0.4,1,5,false,true,10,false,true,100
          clicks_only,2,0.4,1,5,false,,,true,true,100
      - input: ref('preflight', 'int_win_probabilities')
        format: csv
        rows: |
          ad_id,win_probability
          above_target,0.5
          at_target,0.2
          slightly_below,0.15
          far_below,0.01
          clicks_only,0.14
      - input: ref('preflight', 'int_launched_candidates')
        rows: []
    expect:
      format: csv
      rows: |
        ad_id,verdict,test_order,test_budget,test_round
        above_target,launch,,175,
        at_target,test_small,2,120,1
        slightly_below,test_small,3,107.52,2
        far_below,drop,,61.31,
        clicks_only,test_small,1,,1

  - name: test_candidate_verdicts_launch_nothing_without_ranking_skill
    model: int_candidate_verdicts
    given:
      - input: ref('preflight', 'int_candidate_rankings')
        format: csv
        rows: |
          ad_id,target_ratio,log_ratio_sd,median_to_mean_ratio,group_size,can_separate,user_target
          likely,1.35,0.4,1,1,true,
          likely_without_skill,2,0.4,1,1,false,
          unlikely_without_skill,0.4,0.4,1,1,false,
          far_from_user_target,0.4,0.4,1,1,false,10
      - input: ref('preflight', 'int_win_probabilities')
        format: csv
        rows: |
          ad_id,win_probability
          likely,1
          likely_without_skill,1
          unlikely_without_skill,1
          far_from_user_target,1
      - input: ref('preflight', 'int_launched_candidates')
        rows: []
    expect:
      format: csv
      rows: |
        ad_id,verdict
        likely,launch
        likely_without_skill,test_small
        unlikely_without_skill,test_small
        far_from_user_target,drop
