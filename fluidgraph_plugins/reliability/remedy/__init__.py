"""What would restore a failing load."""
