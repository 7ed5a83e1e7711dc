models:
  - name: int_ad_dimensions_resolved
    description: >
      Each distinct combination of dimension values in a history sheet, with its platform, its
      account and the `natural_key` of its ad, which is a hash of the ad's id or names.
      `is_external` marks third-party and generated rows, and `origin` is their file.
    config:
      meta: {key: [dimension_hash]}

  - name: int_renamed_ads
    description: >
      Maps each `natural_key` of a renamed ad to one canonical `ad_key`. Ads without ids are
      matched across exports by equal metrics in equal periods.
    config:
      meta: {key: [natural_key]}

  - name: int_ad_dimensions
    description: >
      The resolved dimensions with their `ad_key`, their exchange `rate` and their ad's conversion
      event. `conversions_column`, `includes_clicks` and `includes_revenue` say which values of
      the daily rows are counted.
    config:
      meta: {key: [dimension_hash]}
