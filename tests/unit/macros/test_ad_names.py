import pytest

ADS = "(select cell as ad_name, 'FL-015' as account, null as picture_id, null as headline, null as body)"


@pytest.mark.parametrize(
    "name", ["26-FL-015-02 - Show up", "fl-015_Show up", "Show up - Copy 2", "Show up – Cópia"]
)
def test_build_creative_key_ignores_account_prefix_and_copy_suffix(evaluate_sql, name):
    template = (
        "(select {{ preflight.build_creative_key('ads', preflight.strip_ad_name('ads')) }} from "
        + ADS
        + " as ads)"
    )
    assert evaluate_sql(template, [name]) == ["show up"]


def test_tokenize_ad_name_drops_words_that_describe_no_creative(evaluate_sql):
    template = (
        "(select {{ preflight.tokenize_ad_name(preflight.strip_ad_name('ads')) }} from "
        + ADS
        + " as ads)"
    )
    name = "The_Citrus_k_Sep26_v2_DATE:0326_HOOK:question - Copy"
    assert evaluate_sql(template, [name]) == [["citrus", "hook:question"]]
