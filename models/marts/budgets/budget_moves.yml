models:
  - name: budget_moves
    description: >
      One row for each plan and real budget, which a campaign or an ad set holds. The plan "Last
      week's pace" is always present: it is this week's advice, which `actions` and the change files
      follow.
    config:
      meta: {key: [plan, account, platform, campaign_id, ad_set_id]}
    columns:
      - name: plan
        data_type: varchar
        description: '{{ doc("preflight", "preflight_plan") }}'
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: campaign
        data_type: varchar
        description: '{{ doc("preflight", "preflight_campaign") }}'
      - name: ad_set
        data_type: varchar
        description: The ad set, if it holds the budget.
      - name: ads
        data_type: bigint
        description: Its running ads, or its ads in the plan.
      - name: planned_daily_budget
        data_type: double
        description: >
          For this week, its daily budget, or its daily spend where the download has none. For a
          plan, the plan's money for each of its days, with the spend of running ads outside the
          plan.
      - name: daily_budget
        data_type: double
        description: The same under the advice. Both are NULL for a lifetime or a shared budget.
      - name: change
        data_type: double
        description: >
          The advised change, as a fraction. Where `current_budget` is NULL, apply this on the
          platform.
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: account_currency
        data_type: varchar
        description: >
          The account's own currency, or the reporting currency if it spends in several.
      - name: account_daily_budget
        data_type: double
        description: >
          `daily_budget` in the account's own currency.
      - name: level
        data_type: varchar
        description: >
          `campaign` or `ad_set`: what holds the budget. It is `campaign` where the download does
          not say.
      - name: platform
        data_type: varchar
        description: The ad platform. Facebook and Instagram are `meta`.
      - name: campaign_id
        data_type: varchar
        description: The campaign's id, or its name where the download has no id.
      - name: ad_set_id
        data_type: varchar
        description: Likewise for an ad set that holds the budget.
      - name: budget_type
        data_type: varchar
        description: >
          `daily`, `lifetime` or `shared`. NULL where the download does not say.
      - name: current_budget
        data_type: double
        description: Its amount in the latest download. NULL where that has none.
      - name: account_current_budget
        data_type: double
        description: >
          `current_budget` in the account's own currency.
      - name: daily_spend
        data_type: double
        description: What it spent on an average day of delivery last week.
      - name: account_daily_spend
        data_type: double
        description: "`daily_spend` in the account's own currency."
      - name: reason
        data_type: varchar
        description: Last week's figures, the forecast, and the advice.
      - name: is_this_week
        data_type: boolean
        description: Whether the row is this week's advice, and not part of a plan of yours.
