"""The JSON that is embedded in the HTML report."""

import base64
import gzip
import json

from preflight.report.messages import MessageFormatter
from preflight.report.page_data import serialize_page_data


def test_serialize_page_data_encodes_columns_and_cannot_close_script_element(make_report):
    name = "</script><!--"
    ads = [{"name": name, "spend": 1234.56}, {"name": name, "spend": 0.1234564}]
    report = make_report(ads=ads)
    text = str(serialize_page_data(MessageFormatter(report, report.number_formatter), name, []))
    assert "<" not in text
    page_data = json.loads(text)
    assert page_data["strings"][0] == name
    tables = json.loads(gzip.decompress(base64.b64decode(page_data["tables"])))
    assert tables["ads"] == {
        "name": {"stringIndices": [0, 0]},
        "spend": {"values": [1234.56, 0.123456]},
    }
