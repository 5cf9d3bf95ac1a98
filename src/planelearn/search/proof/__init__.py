"""Searches that prove how near the best a shape is."""
