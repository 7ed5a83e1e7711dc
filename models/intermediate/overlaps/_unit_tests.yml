unit_tests:
  - name: test_metrics_deduplicated_takes_latest_non_null_value_of_complete_exports
    model: int_metrics_deduplicated
    overrides: &three_metrics
      macros:
        preflight.get_loaded_metrics: [impressions, spend, conversions]
        preflight.get_non_additive_metrics: [reach]
    given:
      - input: ref('preflight', 'int_metrics_overlapping')
        format: csv
        rows: |
          ad_key,period_start,period_end,breakdown_columns_hash,breakdown_value_hash,export_order,is_stale_sync,impressions,spend,conversions
          a,2026-03-01,2026-03-01,0,0,1,false,100,10,1
          a,2026-03-01,2026-03-01,0,0,2,false,110,11,
          a,2026-03-01,2026-03-01,1,1,3,false,30,3,0
    expect:
      format: csv
      rows: |
        ad_key,impressions,spend,conversions
        a,110,11,1

  - name: test_metrics_deduplicated_subtracts_days_from_overlapping_total
    model: int_metrics_deduplicated
    overrides: *three_metrics
    given:
      - input: ref('preflight', 'int_metrics_overlapping')
        format: csv
        rows: |
          ad_key,period_start,period_end,export_order,export_name,is_stale_sync,impressions,spend,conversions
          a,2026-03-01,2026-03-10,1,total,false,1000,100,10
          a,2026-03-10,2026-03-10,2,days,false,300,30,4
    expect:
      format: csv
      rows: |
        period_start,period_end,impressions,spend,conversions
        2026-03-01,2026-03-09,700,70,6
        2026-03-10,2026-03-10,300,30,4

  - name: test_report_hierarchy_pairs_campaign_with_its_ads_in_another_export
    model: int_report_hierarchy
    given:
      - input: ref('preflight', 'int_ad_dimensions')
        format: csv
        rows: |
          ad_key,sheet_id,is_external,level,granularity_rank,network,campaign_name
          total,1,false,campaign,1,meta,Spring
          child,2,false,ad,7,meta,Spring
          other campaign,2,false,ad,7,meta,Autumn
          other network,2,false,ad,7,google,Spring
      - input: ref('preflight', 'int_exports')
        rows:
          - {sheet_id: 1, export_name: totals}
          - {sheet_id: 2, export_name: ads}
    expect:
      rows:
        - {parent_key: total, child_key: child}
