unit_tests:
  - name: test_exchange_rates_default_to_currency_with_most_impressions
    model: int_exchange_rates
    given:
      - input: ref('preflight', 'int_ad_dimensions_resolved')
        format: csv
        rows: |
          currency,is_external,impressions,spend
          USD,false,1000,5
          INR,false,9000,500
          ,false,10,1
      - &no_settings {input: "ref('preflight', 'stg_settings')", rows: []}
      - &no_plans {input: "ref('preflight', 'stg_plans')", rows: []}
      - &no_candidates {input: "ref('preflight', 'stg_candidates')", rows: []}
      - {input: "ref('preflight', 'stg_sales')", rows: []}
      - &no_sheets {input: "ref('preflight', 'base_sheets')", rows: []}
    expect:
      rows:
        - {currency_label: INR, currency: INR, reporting_currency: INR, rate: 1}
        - {currency_label: USD, currency: USD, reporting_currency: INR, rate: null}
        - {currency_label: "", currency: null, reporting_currency: INR, rate: null}

  - name: test_exchange_rates_resolve_dollar_sign_per_account
    model: int_exchange_rates
    given:
      - input: ref('preflight', 'int_ad_dimensions_resolved')
        format: csv
        rows: |
          account,currency,is_external,impressions,spend
          north,CAD,false,10,1
          north,$,false,10,1
          south,AUD,false,10,1
      - *no_settings
      - *no_plans
      - *no_candidates
      - {input: "ref('preflight', 'stg_sales')", rows: []}
      - *no_sheets
    expect:
      format: csv
      rows: |
        is_directory_scope,account,currency_label,currency
        true,,$,
        true,,AUD,AUD
        true,,CAD,CAD
        false,north,$,CAD
        false,north,AUD,AUD
        false,north,CAD,CAD
        false,south,$,AUD
        false,south,AUD,AUD
        false,south,CAD,CAD
