"""The programme of valves, mains, renewals and standbys that does most for a budget."""
