"""Other people's methods, set up to compete with ours."""
