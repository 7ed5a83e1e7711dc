"""Publish the tables of a successful build as a release, and export from that release."""
