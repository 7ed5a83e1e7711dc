models:
  - name: blended_weeks
    description: >
      All spend against the shop's own totals, by week, beside what the platforms claim. It says
      nothing of what the ads caused. Only days that both history and sales/ cover count.
    config:
      meta: {key: [account, week]}
    columns:
      - name: account
        data_type: varchar
        description: >
          The account. NULL where sales/ names none and there are several: it then has all of their
          spend.
      - name: week
        data_type: date
        description: The Monday on which the week starts.
      - name: days
        data_type: bigint
        description: The number of days that count.
      - name: spend
        data_type: double
        description: The spend on all platforms.
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: platform_conversions
        data_type: double
        description: The purchases that the platforms claim, added up. Several may claim one order.
      - name: platform_revenue
        data_type: double
        description: The revenue that the platforms claim.
      - name: store_orders
        data_type: double
        description: The shop's orders.
      - name: store_revenue
        data_type: double
        description: The shop's revenue.
      - name: blended_cpa
        data_type: double
        description: Spend over the shop's orders.
      - name: blended_roas
        data_type: double
        description: The shop's revenue over spend.
