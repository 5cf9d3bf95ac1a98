"""The local search: a good shape soon, with no promise that it is the best."""
