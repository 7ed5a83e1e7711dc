"""Locate Preflight's dbt package, and run some of its SQL models without starting dbt.

dbt takes seconds to start. `inspect` and `score` must answer sooner, and with the build's own SQL.
"""

import json
import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, NoReturn

import jinja2
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from preflight.sql import Row, fetch_rows, quote_path

_MACRO_DEFINITION = re.compile(r"\{%-? macro (\w+)\(.*?\{%-? endmacro -?%\}", re.DOTALL)


def get_dbt_package_directory() -> Path:
    """Return the directory of the dbt package: inside the wheel, or the root of a checkout."""
    python_package = Path(__file__).parent
    bundled_directory = python_package / "dbt"
    return bundled_directory if bundled_directory.is_dir() else python_package.parents[1]


class ModelRunner:
    """Renders the package's models with plain Jinja, and creates them in `connection`.

    A model's inputs must exist there under their own names. `macro_overrides` maps the name of a
    macro without arguments to the SQL that replaces it.
    """

    def __init__(
        self, connection: DuckDBPyConnection, macro_overrides: dict[str, str] | None = None
    ) -> None:
        self._connection = connection
        self._macro_overrides = macro_overrides or {}
        self._directory = get_dbt_package_directory()
        self._environment = jinja2.Environment(extensions=["jinja2.ext.do"])
        self._environment.globals |= {
            "preflight": _MacroNamespace(cache(self._compile_macro)),
            "ref": lambda _package, name: name,
            "config": lambda **_options: "",
            "execute": True,
            "graph": {"nodes": {}},
            "return": _return_value,
            "modules": {"re": re},
            "zip": zip,
            "tojson": json.dumps,
        }
        self._macro_sources = {
            match[1]: match[0]
            for path in self._directory.glob("macros/*/*.sql")
            for match in _MACRO_DEFINITION.finditer(path.read_text(encoding="utf-8"))
        }
        self._fetch_rows = cache(partial(fetch_rows, connection))

    def load_seed(self, name: str) -> DuckDBPyRelation:
        """Create the seed `name` if it does not exist, and return its table."""
        path = quote_path(self._directory / "seeds" / f"{name}.csv")
        self._connection.execute(
            f"create table if not exists {name} as "
            f"from read_csv({path}, header = true, delim = ',', quote = '\"', escape = '\"')"
        )
        return self._connection.table(name)

    def create_tables(self, *model_names: str) -> None:
        """Create each of `model_names` as a table, in that order."""
        for name in model_names:
            self._connection.execute(f"create table {name} as {self._render_model(name)}")

    def create_views(self, *model_names: str) -> None:
        """Create each of `model_names` as a view, in that order."""
        for name in model_names:
            self._connection.execute(f"create view {name} as {self._render_model(name)}")

    def render_sql(self, template: str) -> str:
        """Return the Jinja `template` as SQL."""
        return self._environment.from_string(template).render()

    def _render_model(self, name: str) -> str:
        [path] = self._directory.glob(f"models/**/{name}.sql")
        return self.render_sql(path.read_text(encoding="utf-8"))

    def _compile_macro(self, name: str) -> Callable[..., Any]:
        if name in self._macro_overrides:
            return lambda: self._macro_overrides[name]
        # These two are the only macros that use dbt's adapter and graph.
        if name == "fetch_rows":
            return lambda query, _required_relation=None: self._fetch_rows(query)
        if name == "read_seed":
            return cache(self._read_seed)
        macro = getattr(self._environment.from_string(self._macro_sources[name]).module, name)

        def call_macro(*arguments: Any, **options: Any) -> Any:
            try:
                return macro(*arguments, **options)
            except _MacroReturn as result:
                return result.args[0]

        return call_macro

    def _read_seed(self, name: str) -> list[Row]:
        self.load_seed(name)
        return self._fetch_rows(f"from {name}")


class _MacroNamespace:
    def __init__(self, get_macro: Callable[[str], Callable[..., Any]]) -> None:
        self._get_macro = get_macro

    def __getitem__(self, name: str) -> Callable[..., Any]:
        return self._get_macro(name)


class _MacroReturn(Exception):  # noqa: N818
    """Carries the value of `return()` out of a macro, as dbt does."""


def _return_value(value: Any) -> NoReturn:
    raise _MacroReturn(value)
