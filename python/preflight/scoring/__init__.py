"""Inference with stored model versions, inside DuckDB or from an exported bundle."""
