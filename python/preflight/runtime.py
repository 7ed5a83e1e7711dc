"""The ONNX Runtime configuration that the whole package uses."""

import onnxruntime

_LOG_ERRORS_ONLY = 3


def open_session(model: bytes | str) -> onnxruntime.InferenceSession:
    """Return a CPU session for `model`, a serialized model or its path.

    The session is single-threaded, because callers parallelize over their own threads.
    """
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = _LOG_ERRORS_ONLY
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
