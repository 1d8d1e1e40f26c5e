"""Engine against engine: the referee, tournaments and their statistics."""
