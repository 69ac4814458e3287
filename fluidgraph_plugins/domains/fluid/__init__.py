"""The fluid domain: questions about a pipe network. It never writes."""
