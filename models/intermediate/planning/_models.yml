models:
  - name: dim_candidates
    description: >
      One row for each candidate ad, with normalized labels and the attributes that it inherits
      through `based_on`. Campaigns, ad sets and parent ads are resolved within the candidate's
      account. `int_validation_errors` reports a duplicate `ad_id` and an `unresolved_based_on`.
    config:
      meta: {key: [sheet_id, line]}

  - name: int_plan_lines
    description: >
      One row for each plan line and ad that it funds, with an equal share of the line's budget in
      the reporting currency. `ad_key` is NULL for a candidate, and `ad_id` is NULL if the line
      matches no ad.
    config:
      meta: {key: [sheet_id, line, ad_id]}

  - name: int_validation_errors
    description: >
      One row for each input error that fails the build, with its file and the message for the user.
    config:
      meta: {key: [file, message]}
