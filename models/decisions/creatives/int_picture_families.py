from preflight.decisions.picture_families import cluster_pictures
from preflight.features.modalities import NO_ENCODER, PICTURE
from preflight.settings import read_settings
from preflight.workspace import get_workspace


def model(dbt, session):
    settings = read_settings(dbt.ref("preflight", "stg_settings"))
    encoder = get_workspace().encoders(PICTURE, settings.get("picture_encoder", NO_ENCODER))
    ads = dbt.ref("preflight", "ml_training_examples").filter("picture is not null")
    pictures = ads.select("account, picture").distinct().order("account, picture")
    return cluster_pictures(pictures.to_arrow_table(), encoder)
