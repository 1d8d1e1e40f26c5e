"""From bytes to samples and back, a file for each format."""
