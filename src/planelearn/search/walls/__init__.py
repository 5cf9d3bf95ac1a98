"""The heaviest cycle of flags, through the graph of walls (Theorems 14 and 15)."""
