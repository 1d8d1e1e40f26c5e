"""What stands above both the engine and the coach: the `plywood` commands, and the public `Engine`."""
