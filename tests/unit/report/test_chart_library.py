from preflight.report.chart_library import load_chart_library


def test_load_chart_library_needs_no_writable_cache_and_is_safe_inline(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    script = load_chart_library()
    assert "window.vegaEmbed" in script
    assert "</script" not in script
