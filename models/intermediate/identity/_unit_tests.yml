unit_tests:
  - name: test_renamed_ads_links_keys_with_equal_metrics
    model: int_renamed_ads
    overrides:
      macros:
        preflight.has_rows: "true"
    given:
      - input: ref('preflight', 'int_ad_dimensions_resolved')
        format: csv
        rows: |
          dimension_hash,natural_key,sheet_id,is_external,level,campaign_name,ad_name,first_day
          1,old,1,false,ad,Spring,Hero,2026-03-01
          2,new,2,false,ad,Spring,Hero v2,2026-03-02
          3,unrelated,2,false,ad,Spring,Villain,2026-03-02
      - input: ref('preflight', 'stg_ad_metrics')
        format: csv
        rows: |
          dimension_hash,sheet_id,is_usable,period_start,period_end,impressions,spend
          1,1,true,2026-03-02,2026-03-02,512,7.5
          2,2,true,2026-03-02,2026-03-02,512,7.5
          3,2,true,2026-03-02,2026-03-02,513,7.5
    expect:
      rows:
        - {natural_key: old, ad_key: old}
        - {natural_key: new, ad_key: old}
