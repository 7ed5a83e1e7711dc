import pytest

from preflight.errors import PreflightError
from preflight.features.weights import find_encoder_files


def test_find_files_reports_mistyped_directory(tmp_path):
    with pytest.raises(PreflightError, match="neither a directory nor a model"):
        find_encoder_files("copy_encoder", r"C:\models\minilm", tmp_path, [("model.onnx",)])


def test_find_files_selects_first_complete_layout(tmp_path):
    weights_file = tmp_path / "encoder/onnx/model.onnx"
    weights_file.parent.mkdir(parents=True)
    weights_file.touch()
    layouts = [("onnx/model.onnx", "absent.json"), ("onnx/model.onnx",)]
    assert find_encoder_files("copy_encoder", "encoder", tmp_path, layouts) == {
        "model.onnx": weights_file
    }
