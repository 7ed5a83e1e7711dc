"""One build of the demo, which all workers share."""

import os
import shutil

import pandas as pd
import pytest
from filelock import FileLock

from helpers import INJECTION_TEXT, PROJECT_DIRECTORY, DbtProject


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    directory = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        directory = directory.parent
    demo = DbtProject(directory / "demo")
    demo.environment["DBT_WRITE_JSON"] = "true"
    output_path = demo.directory / "output.txt"
    with FileLock(directory / "demo.lock"):
        if not output_path.exists():
            output_path.write_text(build_demo(demo))
    demo.output = output_path.read_text()
    return demo


def build_demo(demo):
    shutil.copytree(
        PROJECT_DIRECTORY / "demo", demo.data, ignore=shutil.ignore_patterns("warehouse")
    )
    unusual_candidates = pd.DataFrame(
        {"ad_id": [INJECTION_TEXT, "unseen"], "platform": ["Instagram", "tiktok"]}
    ).assign(headline=INJECTION_TEXT, Headlin="x", tag_face="yes")
    return demo.write({"candidates/<b>unusual.csv": unusual_candidates}).build()
