{#- Returns a query for the rows of `relation`, whose labels must be normalized, with the
    `features` struct that training and scoring share. Each row's features depend only on that row.
    Stored versions depend on the struct's field names.

    `text_source` is a relation with the same copy, ad set names and campaign names, if one is
    cheaper to scan. -#}
{% macro add_features(relation, text_source=none) %}
    {%- set text_source = text_source or relation %}
    {%- set copy = "nullif(concat_ws(chr(10), headline, body), '')" %}
    {%- set copy_flag_patterns = {
        'has_offer': '\\d ?%|\\b(off|sale|free|deal|discount|coupon|offer|save|desconto|descuento|oferta|gr[aá]tis|chhoot)\\b|छूट|折|優惠|优惠|免運|할인|무료',
        'has_price': '([$₹€£₩₦]|\\brs\\.?) ?\\d|\\d ?(元|원|/-)',
        'has_urgency': '\\b(now|today|tonight|hurry|last (day|chance)|limited|ends|only|jaldi|abhi|hoje|agora|hoy|ahora)\\b|限時|限量|限时|오늘|마감',
        'has_expert': '\\b(dr|doctors?|experts?|p(a)?ediatric\\w*|dermatolog\\w*|scientists?|clinically|m[eé]dic[oa]s?)\\b|醫師|專家|专家|전문가',
        'has_question': '[?？]',
        'has_exclamation': '[!！]',
        'has_number': '\\d',
        'has_emoji': '[\\x{1f300}-\\x{1faff}\\x{2600}-\\x{27bf}]',
        'speaks_to_reader': '\\b(you|your|aap\\w*|voc|seu|sua|tu|usted)\\b|你|妳|您|당신',
    } %}
    with
    preflight_with_copy as (
        select
            *,
            {{ copy }} as preflight_copy,
            {{ preflight.map_vocabulary('network', 'platform') }} as preflight_network,
            {{ preflight.strip_ad_name('ads') }} as preflight_name
        from {{ relation }} as ads
    ),

    -- The regular expressions run once for each distinct copy or name.
    preflight_copy_flags as (
        select
            preflight_copy,
            length(preflight_copy)::integer as copy_length
            {%- for flag, pattern in copy_flag_patterns.items() %},
            regexp_matches(lower(preflight_copy), '{{ pattern }}')::tinyint as {{ flag }}
            {%- endfor %}
        from (select distinct {{ copy }} as preflight_copy from {{ text_source }})
    ),

    preflight_parent_words as (
        select name, {{ preflight.tokenize_name('name', include_digits=true) }} as words
        from (select distinct unnest([ad_set_name, campaign_name]) as name from {{ text_source }})
    )

    select
        ads.* exclude (preflight_copy, preflight_network, preflight_name),
        {
            {%- for field in preflight.get_category_fields() %}
            '{{ field }}': ads."{{ field }}",
            {%- endfor %}
            'network': ads.preflight_network,
            'daily_budget': ads.daily_budget::double,
            'youngest_age': try_cast(regexp_extract(ads.audience_age, '\d+') as smallint),
            'launch_day': {{ preflight.to_day_number('ads.date') }},
            'picture': ads.picture::varchar,
            'copy': ads.preflight_copy,
            {%- for flag in ['copy_length'] + copy_flag_patterns | list %}
            '{{ flag }}': flags.{{ flag }},
            {%- endfor %}
            'campaign_id': ads.campaign_id::varchar,
            'ad_set_key': {{ preflight.build_ad_set_key('ads') }},
            'account_campaign': concat(ads.account, '/') || ads.campaign_id::varchar,
            'account_ad_set': concat(ads.account, '/') || {{ preflight.build_ad_set_key('ads') }},
            'account': ads.account::varchar,
            'level_key': concat(ads.account, '/', ads.preflight_network),
            'creative': {{ preflight.build_creative_key('ads', 'ads.preflight_name') }},
            'name_words': {{ preflight.tokenize_ad_name('ads.preflight_name') }},
            'ad_set_words': ad_sets.words,
            'campaign_words': campaigns.words,
            'based_on': ads.based_on::varchar,
            'assumed_impressions': ads.assumed_impressions::double,
            'budget': ads.budget::double
        } as features
    from preflight_with_copy as ads
    left join preflight_copy_flags as flags on ads.preflight_copy = flags.preflight_copy
    left join preflight_parent_words as ad_sets on ads.ad_set_name = ad_sets.name
    left join preflight_parent_words as campaigns on ads.campaign_name = campaigns.name
{% endmacro %}

{#- Returns a SQL expression that identifies the ad set of the table alias `ads`. It includes the
    campaign, because `ad_set_id` is often a name, and names repeat across campaigns. -#}
{% macro build_ad_set_key(ads) -%}
    (coalesce({{ ads }}.campaign_id::varchar, '') || '/' || {{ ads }}.ad_set_id::varchar)
{%- endmacro %}

{#- Returns a SQL expression that identifies the creative of the table alias `ads` across ad ids
    and accounts: its image, else `stripped_name` from `strip_ad_name`, else its copy. -#}
{% macro build_creative_key(ads, stripped_name) -%}
    coalesce(
        {{ ads }}.picture_id,
        nullif({{ preflight.normalize_key(stripped_name) }}, ''),
        nullif(concat_ws(chr(10), {{ ads }}.headline, {{ ads }}.body), '')
    )
{%- endmacro %}

{#- Returns the `ad_name` of the table alias `ads` without a first part that names its account, as
    in `Leeds 2 - Hero`, and without the suffix of a duplicated ad, such as ` - Copy 2`. -#}
{% macro strip_ad_name(ads) -%}
    {%- set prefix_pattern = '^(.+?)(?:\\s+[-–—]\\s+|\\s*[|_]\\s*)' -%}
    {%- set prefix = "lower(regexp_extract(" ~ ads ~ ".ad_name, '" ~ prefix_pattern ~ "', 1))" -%}
    regexp_replace(
        if(
            length({{ ads }}.account) > 2 and (
                contains({{ prefix }}, lower({{ ads }}.account))
                or (length({{ prefix }}) > 3 and contains(lower({{ ads }}.account), {{ prefix }}))
            ),
            regexp_replace({{ ads }}.ad_name, '{{ prefix_pattern }}', ''),
            {{ ads }}.ad_name
        ),
        '(?i)(\s*[-–—]\s*(copy|c[oó]pia|copie|kopie|kopya|копия|사본|コピー|副本)(\s*\d+)?)+\s*$',
        ''
    )
{%- endmacro %}

{#- Returns the tokens of `stripped_name`, from `strip_ad_name`, that can describe a creative: not
    stop words, single letters, months, dates or version numbers. -#}
{% macro tokenize_ad_name(stripped_name) -%}
    {%- set stop_words = preflight.read_seed('vocabulary')
        | selectattr('field', 'eq', 'stop_word') | map(attribute='word') | join('|') -%}
    list_filter(
        {{ preflight.tokenize_name(stripped_name) }},
        lambda word: not regexp_full_match(
            word, '{{ stop_words }}|[^\p{Han}]|(date|v|ver|version):.*|.*:v?[\d.-]+'
        )
    )
{%- endmacro %}

{#- Returns a SQL expression for the sorted, distinct tokens of `name`: words, `KEY:value` parts and
    single Han characters. `include_digits` is for ad sets and campaigns, whose digits describe the
    audience. Digits in an ad's name are only serial numbers. -#}
{% macro tokenize_name(name, include_digits=false) -%}
    list_sort(list_distinct(regexp_extract_all(
        lower(nfc_normalize({{ name }})),
        '[\pL\pN]+:[^\s_|,;]+|\p{Han}|(?:[^\PL\p{Han}]|\pM{{ '|\\pN' if include_digits }})+'
    )))
{%- endmacro %}

{#- Returns the SQL expression `date` as days since 1970-01-01, the time unit of training. -#}
{% macro to_day_number(date) -%}
    ({{ date }}::date - date '1970-01-01')::integer
{%- endmacro %}
