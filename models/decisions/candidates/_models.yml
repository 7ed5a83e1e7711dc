models:
  - name: int_frozen_forecasts
    description: >
      For each ad that was a candidate, the last forecast that was logged before its launch.
    config:
      meta: {key: [ad_key, task]}

  - name: int_launched_candidates
    description: >
      The candidates that are now running. `ad_key` is NULL if a candidate matches several ads.
    config:
      meta: {key: [ad_id]}

  - name: int_candidate_rankings
    description: Each candidate's goal forecast, target, rank and comparison group.
    config:
      meta: {key: [ad_id]}

  - name: int_win_probabilities
    description: Each candidate's probability of being the best in its comparison group.
    config:
      meta: {key: [ad_id]}

  - name: int_candidate_verdicts
    description: >
      Each candidate's `verdict` (`launch`, `test_small` or `drop`), its `reason_code`, and the
      budget, duration and stopping rules of its test.
    config:
      meta: {key: [ad_id]}

  - name: int_explained_candidates
    description: >
      The candidates for which Shapley values, nearest neighbors and counterfactuals are computed.
      The `explained_candidates` setting limits their number.
    config:
      meta: {key: [ad_id]}

  - name: int_shapley_values
    description: >
      Each factor's contribution to the difference between a candidate's log forecast and the
      reference ads' mean.
    config:
      meta: {key: [ad_id, task, factor]}

  - name: int_nearest_ads
    description: Each explained candidate's nearest neighbors among past ads.
    config:
      meta: {key: [ad_id, basis, past_ad_key]}

  - name: int_unjudged_content
    description: >
      The copy or picture of each explained candidate that had no weight in its goal's forecast, and
      whether it had any in the CTR's.
    config:
      meta: {key: [ad_id, modality]}
