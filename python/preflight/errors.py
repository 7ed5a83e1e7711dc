"""The exception for errors that the user can fix."""


class PreflightError(Exception):
    """An error in the input, the warehouse or the environment. Its message states the remedy."""
