from preflight.training.jobs import build_version_table


def model(dbt, session):
    ad_version = dbt.ref("preflight", "ml_ad_version")
    click_version = dbt.ref("preflight", "ml_click_version")
    settings = dbt.ref("preflight", "stg_settings")
    pins = settings.aggregate("""
        lower(any_value(value) filter (where setting = 'model_version')) as ad_pin,
        lower(any_value(value) filter (where setting = 'click_model_version')) as click_pin
    """)
    versions = session.from_arrow(build_version_table(ad_version, click_version))
    # The comparison is NULL if no version of that kind is pinned. `is_current` then selects the
    # version of the current training data.
    return versions.cross(pins).select("""
        * exclude (is_current, ad_pin, click_pin),
        manifest ->> 'kind' as kind,
        coalesce(model_version = if(kind = 'ads', ad_pin, click_pin), is_current) as is_served
    """)
