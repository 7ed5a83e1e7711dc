"""Simulated ad accounts with known true effects, for the demo, the tests and the benchmarks."""
