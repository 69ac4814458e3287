"""Tools for making a release. They are not installed."""
