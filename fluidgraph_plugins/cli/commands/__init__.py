"""One module for each command, defining `command`."""
