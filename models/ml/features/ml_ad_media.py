from preflight.features.ad_media import match_ad_media
from preflight.workspace import get_workspace


def model(dbt, session):
    ads = dbt.ref("preflight", "dim_ads")
    candidates = dbt.ref("preflight", "dim_candidates")
    settings = dbt.ref("preflight", "stg_settings")
    return match_ad_media(ads, candidates, settings, get_workspace().encoders)
