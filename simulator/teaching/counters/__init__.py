"""A real job's counters: reading them from pasted text, and explaining them."""
