"""Running the batches of a study: threads, checkpoints and clusters."""
