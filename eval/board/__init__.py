"""What the themes share: attack maps, the material balance, and the sinks that take their features."""
