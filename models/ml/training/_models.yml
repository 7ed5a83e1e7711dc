models:
  - name: ml_ad_version
    description: >
      The version of the ad models for the current training data. Building this model trains the
      version unless it is already stored.
    config:
      meta: {key: [model_version]}

  - name: ml_click_version
    description: >
      The version of the click model for the current click logs. Building this model trains the
      version unless it is already stored.
    config:
      meta: {key: [model_version]}

  - name: ml_stored_versions
    description: >
      One row for each version in the warehouse's `versions/` directory, which `--full-refresh` does
      not modify, with its manifest and tables as JSON. For each `kind` (`ads` or `clicks`),
      `is_served` marks the pinned version, or the current version if none is pinned.
    config:
      meta: {key: [model_version]}

  - name: ml_served_versions
    description: The rows of `ml_stored_versions` that are served.
    config:
      meta: {key: [kind]}

  - name: ml_served_models
    description: >
      One row for each served task and conversion event, joined to the `tasks` seed. `is_derived`
      marks a model that is computed from other tasks' predictions.
    config:
      meta: {key: [task, conversion_event]}

  - name: ml_out_of_fold_predictions
    description: The served version's out-of-fold prediction for each ad in history and each task.
    config:
      meta: {key: [ad_key, task]}

  - name: ml_ad_forecasts
    description: >
      Each ad's forecast rates for the next week. Rows with an `as_of` come from a model trained on
      the data up to that backtest cutoff, and the others from the current version.
    config:
      meta: {key: [as_of, ad_key, task]}

  - name: ml_outages
    description: The conversion tracking outages that the current version excluded from training.
    config:
      meta: {key: [account, network, conversion_event, first_day]}

  - name: ml_tag_effects
    description: >
      The current version's estimated log effect of each tag value and name token, with the keys of
      the ads that have it.
    config:
      meta: {key: [account, task, conversion_event, factor, value]}

  - name: ml_launch_gates
    description: >
      What each account's launches in the backtest show: the `weight` of a new ad's deviation from
      its segment's average, and whether the forecasts ranked those launches (`can_separate`).
    config:
      meta: {key: [account]}
