"""The paper's protocol and Preflight's."""

import numpy as np
import pyarrow as pa

from preflight.study.protocols import make_paper_protocol, make_preflight_protocol

TABLE = pa.table({"campaign": np.arange(40) // 2})


def test_make_paper_protocol_reads_post_launch_metrics_and_splits_by_row():
    config = make_paper_protocol("cvr", TABLE, effort=1)
    assert {"log_impressions", "log_clicks"} <= set(config.features.numbers)
    assert config.folds.scheme == "rows"


def test_make_preflight_protocol_reads_no_metrics_and_splits_by_campaign():
    config = make_preflight_protocol("cvr", TABLE)
    assert config.features.numbers == ()
    assert config.folds.scheme == "campaigns"
