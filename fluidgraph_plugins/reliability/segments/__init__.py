"""Taking out each valve-bounded segment, as a repair does."""
