"""The compiled steps of laying a network out, which run once for it and know nothing of lanes."""
