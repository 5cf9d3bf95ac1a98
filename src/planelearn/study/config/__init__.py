"""What a config may say: its sections, its curves and their axes."""
