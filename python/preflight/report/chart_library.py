"""Provide the JavaScript of Vega-Lite, with which the report draws its charts."""

import sqlite3
from importlib.metadata import version

from platformdirs import user_cache_path

from preflight.cache import Cache
from preflight.errors import PreflightError


def load_chart_library() -> str:
    """Return Vega, Vega-Lite and Vega-Embed as one script, which defines `vegaEmbed`.

    Bundling takes over a second, so the result is cached for the user.
    """
    key = version("vl-convert-python")
    try:
        cache = Cache(user_cache_path("preflight", ensure_exists=True) / "chart_library.sqlite")
        return cache.get_or_compute({key: None}, _bundle_library)[key].decode()
    except OSError, sqlite3.Error, PreflightError:
        # A scheduler's container often has a read-only home directory.
        return _bundle_library(None).decode()


def _bundle_library(_job: None) -> bytes:
    # The import loads a JavaScript engine, which a cache hit does not need.
    import vl_convert

    return vl_convert.javascript_bundle().encode()  # type: ignore[call-arg]
