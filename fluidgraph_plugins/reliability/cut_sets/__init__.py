"""Each load's minimal cut sets and availability."""
