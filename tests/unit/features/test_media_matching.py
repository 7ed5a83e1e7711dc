import pyarrow as pa
import pytest

from preflight.features.media_directory import MediaDirectory
from preflight.features.media_matching import AMBIGUOUS, MISSING, match_media

AD_SCHEMA = pa.schema(dict.fromkeys(("account", "ad_id", "ad_name", "media"), pa.string()))


@pytest.fixture
def match_files(tmp_path):
    """Return a function that creates files, and returns each account's files and error codes."""

    def match_ads(file_names, ads):
        for name in file_names:
            path = tmp_path / "media" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
        matches = match_media(pa.Table.from_pylist(ads, AD_SCHEMA), MediaDirectory(tmp_path))
        return {match.ad["account"]: (match.files, match.error_codes) for match in matches}

    return match_ads


def test_match_media_assigns_files_by_account_directory(match_files):
    ads = [{"account": account, "ad_name": "Sale: June"} for account in ("Acme", "Orbit", "Zen")]
    assert match_files(["acme/sale_june.png", "Orbit/2026/Sale June.jpg"], ads) == {
        "Acme": (["acme/sale_june.png"], {}),
        "Orbit": (["Orbit/2026/Sale June.jpg"], {}),
    }


def test_match_media_reports_name_shared_by_accounts_as_ambiguous(match_files):
    ads = [{"account": account, "ad_name": "sale"} for account in ("Acme", "Orbit")]
    expected = ([], {"sale.png": AMBIGUOUS})
    assert match_files(["sale.png"], ads) == {"Acme": expected, "Orbit": expected}


def test_match_media_reports_listed_file_of_other_account_as_missing(match_files):
    ads = [{"account": account, "media": "Acme/a.png; logo.png"} for account in ("Acme", "Orbit")]
    assert match_files(["Acme/a.png", "logo.png"], ads) == {
        "Acme": (["Acme/a.png", "logo.png"], {}),
        "Orbit": (["logo.png"], {"Acme/a.png": MISSING}),
    }


def test_match_media_prefers_ad_id_to_ad_name(match_files):
    ads = [{"account": "Acme", "ad_id": "17", "ad_name": "sale"}]
    assert match_files(["17.png", "sale.png"], ads) == {"Acme": (["17.png"], {})}
