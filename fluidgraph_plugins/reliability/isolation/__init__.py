"""One sheet for one repair: the valves, who goes short, and how long it may take."""
