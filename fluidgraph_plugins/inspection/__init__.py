"""What the rules of an audit share: zones, the drawing, runs, and the way from their problems to findings."""
