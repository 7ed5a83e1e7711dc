"""Render the digest: a plain-text summary to paste into a chat or an email."""

from dataclasses import replace

from preflight.report.formats import format_name, remove_control_characters
from preflight.report.messages import MessageFormatter
from preflight.sql import Row

MAX_ACTIONS = 6
MAX_ALERTS = 6


def render_digest(messages: MessageFormatter) -> str:
    """Return the digest of the report that `messages` describes."""
    report = messages.report
    lines = [_format_title(report.summary), messages.format_headline(), ""]
    if actions := report.recommended_changes:
        lines += [f"- {_format_action(action, messages)}" for action in actions[:MAX_ACTIONS]]
        if len(actions) > MAX_ACTIONS:
            lines.append(f"- and {len(actions) - MAX_ACTIONS:,} more")
        lines.append("")
    lines += [_format_alert(alert) for alert in report.alerts[:MAX_ALERTS]]
    if len(report.alerts) > MAX_ALERTS:
        lines.append(f"Other alerts in the report: {len(report.alerts) - MAX_ALERTS:,}")
    if report.segments:
        sentences = (
            messages.describe_last_week(),
            messages.describe_cpa_change(),
            messages.describe_pacing(),
            messages.describe_accuracy(),
        )
        lines += map(remove_control_characters, filter(None, sentences))
    lines += messages.list_notices()
    return "\n".join(lines) + "\n"


def _format_title(summary: Row) -> str:
    title = "Preflight"
    if summary["account_name"]:
        title += f" for {summary['account_name']}"
    if summary["is_simulated"]:
        title += " (simulated data)"
    return title


def _format_action(action: Row, messages: MessageFormatter) -> str:
    subject = format_name(action["name"])
    if breadcrumb := messages.format_breadcrumb(action):
        subject += f" ({format_name(breadcrumb)})"
    line = f"{messages.format_instruction(action)}: {subject}"
    if action["action"] == "stop":
        numbers = replace(messages.numbers, currency=action["account_currency"])
        line += f", now {numbers.format_money(action['account_daily_spend'])} a day"
    return line


def _format_alert(alert: Row) -> str:
    scope = " ".join(filter(None, [alert["account"], alert["platform"]]))
    label = f"Alert ({scope})" if scope else "Alert"
    return remove_control_characters(f"{label}: {alert['message']}")
