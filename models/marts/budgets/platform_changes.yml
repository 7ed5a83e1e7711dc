models:
  - name: platform_changes
    description: >
      One row for each ad to pause and each budget to change, as its platform knows it. The files in
      `published/changes/` are written from this table.
    config:
      meta: {key: [position]}
    columns:
      - name: position
        data_type: bigint
        description: Its order, by account, platform and path.
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: platform
        data_type: varchar
        description: The ad platform. Facebook and Instagram are `meta`.
      - name: level
        data_type: varchar
        description: >
          `ad` for a pause. `campaign` or `ad_set` for a budget.
      - name: path
        data_type: varchar
        description: Its campaign, ad set and ad, for a person to find it by.
      - name: account_id
        data_type: varchar
        description: The platform's own id of the account. NULL unless its export had one.
      - name: campaign_id
        data_type: varchar
        description: The platform's own id of the campaign. NULL unless its export had one.
      - name: campaign_name
        data_type: varchar
        description: The campaign's latest name.
      - name: ad_set_id
        data_type: varchar
        description: The platform's own id of the ad set. NULL unless its export had one.
      - name: ad_set_name
        data_type: varchar
        description: The ad set's latest name.
      - name: ad_id
        data_type: varchar
        description: The platform's own id of the ad. NULL unless its export had one.
      - name: ad_name
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_name") }}'
      - name: ad_type
        data_type: varchar
        description: The ad's type, as its export spells it.
      - name: current_amount
        data_type: double
        description: The daily budget in the latest download, in `budget_currency`.
      - name: new_amount
        data_type: double
        description: The daily budget to set, in `budget_currency`.
      - name: budget_currency
        data_type: varchar
        description: The currency of that download.
      - name: budget_change
        data_type: double
        description: The change of the budget, as a fraction.
