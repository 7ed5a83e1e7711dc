"""Change files, applied to a model of an account as each platform's documentation describes."""

import copy
import csv
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import read_change_file
from preflight.publishing.change_files import build_change_files, write_change_files

NAMES = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=8)
AMOUNTS = st.integers(100, 10**8).map(lambda cents: cents / 100)


def make_change(platform="meta", level="ad", index=1, **overrides):
    is_ad = level == "ad"
    return {
        "account": "Acme",
        "platform": platform,
        "level": level,
        "path": "Spring > Broad > Hero",
        "account_id": "1234567890",
        "campaign_id": f"1202000000000001{index:02}",
        "campaign_name": "Spring",
        "ad_set_id": None if level == "campaign" else f"1202000000000002{index:02}",
        "ad_set_name": None if level == "campaign" else "Broad",
        "ad_id": f"1202000000000003{index:02}" if is_ad else None,
        "ad_name": "Hero" if is_ad else None,
        "ad_type": "Responsive search ad" if is_ad else None,
        "current_amount": None if is_ad else 50.0,
        "new_amount": None if is_ad else 60.0,
        "budget_currency": "USD",
        "budget_change": None if is_ad else 0.2,
    } | overrides


@st.composite
def sample_changes(draw):
    platform = draw(st.sampled_from(["meta", "google", "microsoft"]))
    levels = ["ad", "campaign", "ad_set"] if platform == "meta" else ["ad", "campaign"]
    changes = []
    for index, level in enumerate(draw(st.lists(st.sampled_from(levels), min_size=1, max_size=6))):
        change = make_change(platform, level, index, campaign_name="a" + draw(NAMES))
        if level != "ad":
            change |= {"current_amount": draw(AMOUNTS), "new_amount": draw(AMOUNTS)}
        changes.append(change)
    return changes


def apply_files(state, files):
    """Return `state` after importing `files`. An id that it lacks would create an object."""
    state = copy.copy(state)
    for file in files:
        for object_id, value in read_change_file(file):
            assert object_id in state
            state[object_id] = value
    return state


@given(sample_changes())
def test_change_file_applies_changes_and_undo_restores_account(changes):
    ids = [change[f"{change['level']}_id"] for change in changes]
    before = {id_: row["current_amount"] or "active" for id_, row in zip(ids, changes, strict=True)}
    expected = {id_: row["new_amount"] or "paused" for id_, row in zip(ids, changes, strict=True)}
    with tempfile.TemporaryDirectory() as name:
        write_change_files(build_change_files(changes), directory := Path(name) / "changes")
        undo_files = set(directory.glob("*_undo*"))
        after = apply_files(before, set(directory.iterdir()) - undo_files)
        assert after == expected
        assert apply_files(after, undo_files) == before


@pytest.mark.parametrize(
    "change",
    [
        make_change(ad_id=None),
        make_change(ad_set_id=None),
        make_change(level="campaign", current_amount=None, new_amount=None),
        make_change("google", campaign_id=None),
        make_change("google", ad_set_name="=1+1"),
        make_change("microsoft", ad_type="Something new"),
        make_change("microsoft", "campaign", account_id=None),
        make_change("tiktok"),
        make_change(None),
    ],
)
def test_write_change_files_puts_unsafe_change_in_checklist_only(tmp_path, change):
    write_change_files(build_change_files([change]), tmp_path / "changes")
    [file] = (tmp_path / "changes").iterdir()
    assert file.name.endswith("_checklist.txt")
    assert "Spring > Broad > Hero" in file.read_text("utf-8")


def test_microsoft_file_has_byte_order_mark_and_format_version(tmp_path):
    write_change_files(build_change_files([make_change("microsoft")]), tmp_path / "changes")
    text = (tmp_path / "changes/acme-microsoft.csv").read_text("utf-8")
    header, version, ad = csv.reader(text.splitlines())
    assert (header[0], version[0], version[-1]) == ("\ufeffType", "Format Version", "6.0")
    assert ad[:4] == ["Responsive Search Ad", "Paused", "120200000000000301", "120200000000000201"]


def test_write_change_files_gives_similar_accounts_distinct_safe_names(tmp_path):
    accounts = ["../A/B", "a b", "A:B"]
    write_change_files(
        build_change_files([make_change("tiktok", account=name) for name in accounts]),
        tmp_path / "out",
    )
    assert {file.name for file in (tmp_path / "out").iterdir()} == {
        "a-b-tiktok_checklist.txt",
        "a-b-tiktok-2_checklist.txt",
        "a-b-tiktok-3_checklist.txt",
    }
