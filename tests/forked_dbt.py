"""Run dbt in a process forked from a server that has already imported the slow libraries.

Imports take a third of a small build. The build itself is the real one, in a process of its own.
"""

import multiprocessing
import os
import sys
from multiprocessing.connection import Connection

_CONTEXT = multiprocessing.get_context("forkserver")
# DuckDB and ONNX Runtime start threads on import, which a forked process would lack.
_CONTEXT.set_forkserver_preload(
    [
        "babel.numbers",
        "dbt.adapters.sql",
        "dbt.cli.main",
        "dbt.task.build",
        "lightgbm",
        "onnxmltools",
        "optuna",
        "pandas",
        "PIL.Image",
        "pyarrow.dataset",
        "pyarrow.parquet",
        "scipy.stats",
        "sklearn.ensemble",
        "xgboost",
        "xlsxwriter",
    ]
)


class ForkedDbt:
    """The part of `subprocess.Popen` that the tests use, with stderr merged into stdout."""

    def __init__(self, arguments, working_directory, environment):
        read_descriptor, write_descriptor = os.pipe()
        with Connection(write_descriptor) as output:
            self._process = _CONTEXT.Process(
                target=_run_dbt, args=(arguments, working_directory, environment, output)
            )
            self._process.start()
        self.pid = self._process.pid
        self.stdout = os.fdopen(read_descriptor, encoding="utf-8")

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stdout.close()
        self._process.join()

    @property
    def returncode(self):
        return self._process.exitcode

    def send_signal(self, signal_number):
        os.kill(self.pid, signal_number)

    def kill(self):
        self._process.kill()


def _run_dbt(arguments, working_directory, environment, output):
    from dbt.cli.main import cli

    for descriptor in (1, 2):
        os.dup2(output.fileno(), descriptor)
    sys.stdout = sys.stderr = os.fdopen(output.fileno(), "w", buffering=1, encoding="utf-8")
    os.chdir(working_directory)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["dbt", *map(str, arguments)]
    cli()
