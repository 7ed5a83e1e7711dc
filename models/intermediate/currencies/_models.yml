models:
  - name: int_exchange_rates
    description: >
      Each spelling of a currency (`currency_label`), with its ISO code and its `rate` to the reporting
      currency, which is NULL if the spelling is ambiguous or no rate is configured. There is one
      set of rows per named account, and one for the whole data directory, which has
      `is_directory_scope` and no `account`.
    config:
      meta: {key: [is_directory_scope, account, currency_label]}

  - name: int_account_currencies
    description: >
      The accounts that spend in exactly one currency, with that currency and the value of one
      unit in the reporting currency.
    config:
      meta: {key: [account]}
