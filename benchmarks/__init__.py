"""Measurements against peers and targets. Run one with `make bench-NAME`."""
