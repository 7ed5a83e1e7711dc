{#- Exports round amounts differently, so smaller differences are not conflicts. -#}
{% set absolute_tolerance = 0.011 %}
{% set relative_tolerance = 0.001 %}

{#- Impressions are final this many days before an export's last day. #}
{% set finalization_days = 2 %}
{% set min_collision_periods = 3 %}
{% set min_collision_difference = 0.5 %}

with

reports as (
    select * from {{ ref('preflight', 'int_metrics_overlapping') }}
    where not is_stale_sync
),

-- `latest` and `earlier` are structs, each holding a whole row.
restatements as (
    select
        latest,
        earlier
    from reports as latest
    inner join reports as earlier
        on latest.ad_key = earlier.ad_key
            and latest.breakdown_columns_hash = earlier.breakdown_columns_hash
            and latest.breakdown_value_hash = earlier.breakdown_value_hash
            and latest.period_start is not distinct from earlier.period_start
            and latest.period_end is not distinct from earlier.period_end
    where not latest.is_restated and earlier.is_restated
),

-- The metrics differ, and neither a timestamp nor a copy number orders the two exports.
unordered_exports as (
    select
        latest.export_name,
        earlier.export_name as other_export_name,
        'unordered' as kind
    from restatements
    where
        latest.reported_at = earlier.reported_at
        and (latest.name_stem <> earlier.name_stem or latest.copy_number = earlier.copy_number)
        and (
            {% for metric in preflight.get_loaded_metrics() %}
                abs(latest.{{ metric }} - earlier.{{ metric }})
                > {{ absolute_tolerance }} + {{ relative_tolerance }} * latest.{{ metric }}
                {{ 'or' if not loop.last }}
            {% endfor %}
        )
),

-- No platform restates final impressions by half, so these are different ads with equal names.
name_collisions as (
    select
        latest.export_name,
        earlier.export_name as other_export_name,
        'name_collision' as kind
    from restatements
    where
        earlier.period_end < earlier.export_last_day - {{ finalization_days }}
        and latest.ad_key not in (
            select ad_key from {{ ref('preflight', 'int_ad_dimensions') }}
            where ad_id is not null or account_key is not null
        )
    group by latest.export_name, earlier.export_name, latest.ad_key
    having
        count(*) >= {{ min_collision_periods }}
        and sum(abs(latest.impressions - earlier.impressions))
        > {{ min_collision_difference }} * sum(greatest(latest.impressions, earlier.impressions))
),

conflicts as (
    select * from unordered_exports
    union all
    select * from name_collisions
)

select
    export_name,
    other_export_name,
    -- A pair with both kinds of conflict is reported as a name collision.
    min(kind) as kind
from conflicts
group by export_name, other_export_name
