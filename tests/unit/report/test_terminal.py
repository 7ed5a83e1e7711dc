"""The summary that a build prints."""

from pathlib import Path

import pytest

from preflight.report.terminal import render_terminal_summary


@pytest.mark.parametrize(
    ("kind", "is_shown"), [("history", False), ("settings", True), ("media", True), ("tags", True)]
)
def test_render_terminal_summary_shows_all_gap_kinds_except_history(make_report, kind, is_shown):
    report = make_report(data_gaps=[{"kind": kind, "advice": "Fix this gap."}])
    assert ("Fix this gap." in render_terminal_summary(report, Path("published"))) is is_shown


def test_render_terminal_summary_shows_alert_verbatim_without_control_characters(make_report):
    alert = {
        "account": None,
        "platform": "meta",
        "kind": "ad stopped",
        "message": '"USD 5 off\x1b\r" spent USD 1,200.',
    }
    summary = render_terminal_summary(make_report(alerts=[alert]), Path("published"))
    assert 'Alert (meta): "USD 5 off" spent USD 1,200.\n' in summary
