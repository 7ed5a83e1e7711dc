models:
  - name: ml_training_examples
    description: >
      One row for each training example, with its features: the delivered ads of `table_a`, and the
      cohorts and labelled external creatives of `table_b` that are not in history. The `look_`
      columns are binned image statistics. `content_hash` orders rows independently of their ids.
    config:
      meta: {key: [ad_key]}

  - name: ml_training_periods
    description: >
      The metrics of each training example and period, without partial days. Days count from
      1970-01-01. `reporting_completeness` is the reported fraction of the period's conversions.
    config:
      meta: {key: [ad_key, first_day, last_day]}

  - name: ml_cohort_labels
    description: >
      The labels that are not period metrics: retention and install quality from `table_b`, and
      cross-platform lift. Each is `numerator / denominator`, and is available from `known_day`.
    config:
      meta: {key: [ad_key, task]}

  - name: ml_platform_lifts
    description: >
      For each ad whose creative also ran on other platforms, the creative's clicks there and the
      clicks expected at those platforms' average CTR.
    config:
      meta: {key: [ad_key]}

  - name: ml_candidate_features
    description: One row for each candidate, with the `features` struct that scoring reads.
    config:
      meta: {key: [ad_id]}

  - name: ml_ad_media
    description: >
      One row for each ad or candidate with media: its files, image statistics, a thumbnail and the
      files that could not be used. Near-duplicate images share the `picture_id` of the earliest.
    config:
      meta: {key: [is_candidate, key]}

  - name: ml_click_features
    description: One row for each usable impression, with its timestamp and `features` struct.
    config:
      meta: {key: [sheet_id, line]}

  - name: ml_click_examples
    description: The click model's training set, a sample of up to about 700,000 labelled impressions.
    config:
      meta: {key: [sheet_id, line]}

  - name: ml_recent_conversions
    description: >
      Spend, conversions and expected conversions of each account and network on its last 42
      complete days. It is the input of `ml_conversion_lag`.
    config:
      meta: {key: [account, network, days_before_end]}

  - name: ml_conversion_lag
    description: >
      The estimated fraction of each recent day's conversions that has been reported.
      `baseline_completeness` is the estimate that does not use those days' conversion counts.
      A day without a row is complete.
    config:
      meta: {key: [account, network, date]}

  - name: ml_backtest_cutoffs
    description: >
      The backtest's cutoff dates: the `cut_offs` variable, else up to six weekly dates. A backtest
      trains on data up to and including `as_of`, and forecasts the next seven days.
    config:
      meta: {key: [as_of]}
