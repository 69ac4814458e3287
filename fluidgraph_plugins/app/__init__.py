"""The app: a local page on which one asks the next question by pointing at the map."""
