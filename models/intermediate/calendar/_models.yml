models:
  - name: int_calendar
    description: >
      Each event of calendar.csv, once for each account that it applies to. `event_key` is its name
      without years or numbers.
    config:
      meta: {key: [account, event, start_date]}

  - name: int_segment_days
    description: >
      Each segment's results on each complete day. A period of up to a week is spread evenly over
      its days.
    config:
      meta: {key: [account, network, conversion_event, date]}

  - name: int_event_uplifts
    description: >
      Each event's effect on conversions at a given spend: `observed_uplift` once it has run, and
      the `log_uplift` expected before, with its standard deviation and its `basis`: typed,
      earlier_events or unknown.
    config:
      meta: {key: [account, conversion_event, event, start_date]}

  - name: int_shop_days
    description: >
      The shop's orders and revenue by day, in the reporting currency. `account` is NULL for a file
      that names none. Of two files with the same day, the one that ends later counts.
    config:
      meta: {key: [account, date]}
