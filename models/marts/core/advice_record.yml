models:
  - name: advice_record
    description: >
      One row for each action that was published on an earlier history, with whether later downloads
      show that it was followed, and the results of the week after it. Of several lists on one
      history, the last counts.
    config:
      meta: {key: [history_ends, priority]}
    columns:
      - name: advised_on
        data_type: date
        description: The day on which it was published, in UTC.
      - name: history_ends
        data_type: date
        description: The last day of the results that it rested on.
      - name: priority
        data_type: bigint
        description: Its rank in that list.
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: platform
        data_type: varchar
        description: The ad platform. Facebook and Instagram are `meta`.
      - name: campaign
        data_type: varchar
        description: '{{ doc("preflight", "preflight_campaign") }}'
      - name: ad_set
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_set") }}'
      - name: ad_id
        data_type: varchar
        description: The ad or candidate. NULL for a budget.
      - name: ad_name
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_name") }}'
      - name: action
        data_type: varchar
        description: As in `actions`.
      - name: budget_change
        data_type: double
        description: The advised change of the budget, as a fraction.
      - name: was_followed
        data_type: boolean
        description: >
          Whether the ad had stopped by the end of the week, the budget (or else its spend) had
          moved at least half of the way, or the new ad has launched. NULL where the downloads
          cannot tell.
      - name: spend
        data_type: double
        description: What it spent in the next seven days, or as many as are known.
      - name: conversions
        data_type: double
        description: Its conversions on those days.
      - name: cpa
        data_type: double
        description: That spend over those conversions.
      - name: benchmark_cpa
        data_type: double
        description: >
          The CPA on those days of the rest of its budget for a pause, and else of the rest of its
          segment.
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: outcome
        data_type: varchar
        description: The same in words.
