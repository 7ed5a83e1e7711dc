"""Render the published tables as the HTML report, workbooks, digest and terminal summary."""
