"""The stacked ensemble that every model uses. The entry point is `stacking.fit_stack`."""
