models:
  - name: account
    description: A single row with the account's settings and the extent of its history.
    config:
      meta: {key: [currency]}
    columns:
      - name: account_name
        data_type: varchar
        description: The `account_name` setting.
      - name: is_simulated
        data_type: boolean
        description: '{{ doc("preflight", "preflight_is_simulated") }}'
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: past_ads
        data_type: bigint
        description: The number of first-party ads with impressions or spend.
      - name: first_date
        data_type: date
        description: The first day of history.
      - name: last_date
        data_type: date
        description: The last complete day of history.
      - name: as_of
        data_type: date
        description: The `as_of` setting.
      - name: break_even_roas
        data_type: double
        description: >
          The ROAS at which gross profit pays for the ads. NULL without the `gross_margin` setting.
