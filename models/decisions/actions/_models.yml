models:
  - name: int_logged_actions
    description: The last list of actions that was published on each earlier history.
    config:
      meta: {key: [history_ends, priority]}

  - name: int_advice_outcomes
    description: >
      `int_logged_actions` with the results of the following week, and whether each was followed.
    config:
      meta: {key: [history_ends, priority]}

  - name: int_candidate_actions
    description: The candidates to launch or test, with their budgets.
    config:
      meta: {key: [ad_id]}
