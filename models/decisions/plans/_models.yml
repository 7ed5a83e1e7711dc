models:
  - name: int_plan_ads
    description: >
      Each scenario's budget by ad. `scenario_type` is `user_plan`, or `run_rate` for the running
      ads at their budgets' present amounts or spend.
    config:
      meta: {key: [scenario, ad_id]}

  - name: int_budget_bounds
    description: >
      Each scenario's lines, with their priority and their minimum and maximum budget. The running
      ads of one budget have one priority, so they move together.
    config:
      meta: {key: [scenario, ad_id]}

  - name: int_budget_allocation
    description: >
      Each pool's budget allocated to its ads, rounded to two decimals. Budget above the sum of the
      maximums is left unallocated.
    config:
      meta: {key: [scenario, ad_id]}

  - name: int_plan_recommendations
    description: >
      The lines of the published scenarios, with names and daily budgets.
    config:
      meta: {key: [scenario, ad_id]}

  - name: int_plan_expectations
    description: >
      The expected outcomes of each current scenario's planned and recommended budgets, and the
      components of their error.
    config:
      meta: {key: [scenario, is_recommended, ad_id, measure]}

  - name: int_plan_intervals
    description: >
      80% prediction intervals for `int_plan_expectations`. Rows with a NULL `ad_id` are scenario
      totals.
    config:
      meta: {key: [scenario, is_recommended, conversion_event, ad_id, measure]}
