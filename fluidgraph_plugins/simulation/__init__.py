"""One run over time, with or without an outage."""
