models:
  - name: actions
    description: One row for each thing to do now, with the most money at stake first.
    config:
      meta: {key: [priority]}
    columns:
      - name: priority
        data_type: bigint
        description: Its place in the list.
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: ad_id
        data_type: varchar
        description: >
          The ad or candidate. NULL for a budget, and for what concerns a whole account.
      - name: ad_name
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_name") }}'
      - name: campaign
        data_type: varchar
        description: '{{ doc("preflight", "preflight_campaign") }}'
      - name: ad_set
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_set") }}'
      - name: action
        data_type: varchar
        description: >
          For an ad, `stop` (pause it), `refresh`, `launch` or `test`. For a budget, `raise`,
          `lower`, or `review` if it must be changed by hand. Otherwise `check` or `make creatives`.
      - name: reason
        data_type: varchar
        description: Why, in numbers.
      - name: daily_spend
        data_type: double
        description: What the ad or budget spends in a day now.
      - name: daily_budget
        data_type: double
        description: >
          The daily budget to set, or NULL if only `budget_change` is known. For a new ad, its spend
          on each of its `days`. For a pause, 0.
      - name: money_at_stake
        data_type: double
        description: >
          The money that it moves in a week, or a launch's budget. For a check, a week's spend if
          advice is withheld, and else a twentieth of that.
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: change
        data_type: varchar
        description: >
          `new`, `as last week`, or the action that it had in the last list that was published on an
          earlier history.
      - name: history_ends
        data_type: date
        description: The last day of the results that it rests on.
      - name: account_currency
        data_type: varchar
        description: The account's own currency, or the reporting currency if it spends in several.
      - name: account_daily_spend
        data_type: double
        description: '`daily_spend` in the account''s own currency.'
      - name: account_daily_budget
        data_type: double
        description: '`daily_budget` in the account''s own currency, as it is typed on the platform.'
      - name: account_current_budget
        data_type: double
        description: >
          `current_budget` in the account's own currency.
      - name: current_budget
        data_type: double
        description: The present daily budget, where the download has it.
      - name: budget_change
        data_type: double
        description: The change of the budget, as a fraction.
      - name: platform
        data_type: varchar
        description: The ad platform. Facebook and Instagram are `meta`.
      - name: level
        data_type: varchar
        description: >
          `ad`, `ad_set` or `campaign`: what to change.
      - name: campaign_id
        data_type: varchar
        description: For a budget, its campaign's id, or the name where the download has no id.
      - name: ad_set_id
        data_type: varchar
        description: Likewise for an ad set that holds the budget.
      - name: days
        data_type: bigint
        description: The days that a launch or a test is funded for.
