models:
  - name: int_ad_creatives
    description: Each first-party ad with its creative's name and its media file.
    config:
      meta: {key: [ad_key]}

  - name: int_creative_metrics
    description: Each creative's lifetime metrics, and its ads' forecasts weighted by recent spend.
    config:
      meta: {key: [account, conversion_event, creative]}

  - name: int_creative_supply
    description: >
      The rate at which successful creatives are retired, and the number of new creatives per week
      that replaces them.
    config:
      meta: {key: [account, conversion_event]}

  - name: int_picture_families
    description: >
      The family of similar pictures that each picture belongs to, numbered within its account.
    config:
      meta: {key: [account, picture]}

  - name: int_creative_results
    description: >
      Each creative's results beside the benchmark: what the same spend bought in its segment and
      audience type, in the same four weeks.
    config:
      meta: {key: [account, conversion_event, creative]}

  - name: int_brief_families
    description: >
      The groups of winning creatives that briefs start from, best first. A group's members share a
      picture family, a label or a word of their names. The remaining winners form a group with no
      `factor`.
    config:
      meta: {key: [account, conversion_event, rank]}
