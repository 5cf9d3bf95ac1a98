"""One short file for each method, which `registry` lists. No solver imports another."""
