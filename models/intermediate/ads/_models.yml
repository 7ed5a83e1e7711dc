models:
  - name: fct_ad_metrics
    description: >
      The fact table: every metric by ad and period, up to the `as_of` setting, deduplicated and
      in the reporting currency. All totals and training labels derive from it.
    config:
      meta: {key: [ad_key, period_start, period_end]}

  - name: dim_ads
    description: >
      Each ad that has rows in `fct_ad_metrics`, with a unique `ad_id`, lifetime totals, status,
      and normalized labels from its exports, the tag sheets and its name.
    config:
      meta: {key: [ad_key]}

  - name: int_ad_attributes
    description: >
      The latest names and labels of each ad in the exports. It includes campaigns and ad sets
      whose metrics are all attributed to their ads, and `ad_id` is NULL if no export has one.
    config:
      meta: {key: [ad_key]}

  - name: int_ad_aliases
    description: >
      The normalized ids and names by which other input files can refer to first-party ads, ad
      sets and campaigns.
    config:
      meta: {key: [kind, alias, ad_key]}

  - name: int_candidate_accounts
    description: >
      The usable rows of candidates/, with their account resolved and `daily_budget` in the
      reporting currency.
    config:
      meta: {key: [sheet_id, line]}

  - name: int_creative_tags
    description: The user's tag sheets, merged into one row per account and ad id or name.
    config:
      meta: {key: [account, alias]}

  - name: int_rejected_spend
    description: The estimated spend in the last week's rejected rows, by account, network and file.
    config:
      meta: {key: [account, network, file]}

  - name: int_report_coverage
    description: >
      For each account and network: its last complete day, the partial day after it if there is
      one, and the date of its latest download if that is known.
    config:
      meta: {key: [account, network]}
