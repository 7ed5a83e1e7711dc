models:
  - name: int_budget_readings
    description: >
      Each budget as each export states it: its `level` (`campaign` or `ad_set`), its `amount` in
      its own `currency`, and the day `observed_on` which it had that amount.
    config:
      meta: {key: [budget_key, sheet_id, amount]}

  - name: int_ad_budgets
    description: >
      The budget that pays for each first-party ad. `budget_amount` is NULL unless a current export
      states it. `budget_type` is `daily`, `lifetime`, `shared`, or NULL if it is unknown.
    config:
      meta: {key: [ad_key]}

  - name: int_platform_ids
    description: >
      The ids that a platform's own export gives each ad and its parents. An id that was imputed,
      typed by a user or rounded by a spreadsheet is NULL, because importing it creates an object.
    config:
      meta: {key: [ad_key]}
