unit_tests:
  - name: test_candidates_resolve_references_within_their_account
    model: dim_candidates
    overrides:
      macros:
        # These macros read seeds through dbt's graph, which is empty in a unit test.
        preflight.get_attribute_fields: [theme, objective]
        preflight.get_label_config: {categories: [theme], name_pattern: {fields: []}}
    given:
      - input: ref('preflight', 'int_candidate_accounts')
        format: csv
        rows: |
          ad_id,account,campaign_name,based_on
          acme_new,Acme,Spring,Hero
          zenith_new,Zenith,Spring,Hero
          zenith_unresolved,Zenith,Spring,Acme only
      - {input: "ref('preflight', 'stg_candidates')", rows: []}
      - input: ref('preflight', 'dim_ads')
        format: csv
        rows: |
          ad_key,ad_id,account,campaign_id,theme,impressions,is_external
          1,acme_hero,Acme,acme_spring,discount,900,false
          2,acme_only,Acme,acme_spring,community,500,false
          3,zenith_hero,Zenith,zenith_spring,expert,100,false
      - input: ref('preflight', 'int_ad_aliases')
        format: csv
        rows: |
          kind,alias,ad_key,account
          ad,hero,1,Acme
          ad,acme only,2,Acme
          ad,hero,3,Zenith
          campaign,spring,1,Acme
          campaign,spring,3,Zenith
      - {input: "ref('preflight', 'int_creative_tags')", rows: []}
      - {input: "ref('preflight', 'vocabulary')", rows: []}
    expect:
      format: csv
      rows: |
        ad_id,campaign_id,based_on,theme,unresolved_based_on
        acme_new,acme_spring,acme_hero,discount,
        zenith_new,zenith_spring,zenith_hero,expert,
        zenith_unresolved,zenith_spring,,,Acme only

  - name: test_candidates_with_ids_take_tags_by_name
    model: dim_candidates
    overrides:
      macros:
        preflight.get_attribute_fields: [theme, objective]
        preflight.get_label_config: {categories: [theme], name_pattern: {fields: []}}
    given:
      - input: ref('preflight', 'int_candidate_accounts')
        rows: [{ad_id: a, ad_name: Hero}, {ad_id: b, ad_name: Sale}]
      - input: ref('preflight', 'int_creative_tags')
        rows:
          - {alias: hero, name_alias: hero, theme: expert, is_ambiguous: false}
          - {alias: sale, name_alias: sale, theme: discount, is_ambiguous: false}
      - {input: "ref('preflight', 'stg_candidates')", rows: []}
      - {input: "ref('preflight', 'dim_ads')", rows: []}
      - {input: "ref('preflight', 'int_ad_aliases')", rows: []}
      - {input: "ref('preflight', 'vocabulary')", rows: []}
    expect:
      rows: [{ad_id: a, theme: expert}, {ad_id: b, theme: discount}]
