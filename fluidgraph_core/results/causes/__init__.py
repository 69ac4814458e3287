"""Why each load stands as it does: what cuts it off, or what leaves it short."""
