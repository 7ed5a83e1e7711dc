"""The model registry: the on-disk format of a model version, and its migrations."""
