"""What a chess book teaches, with weights that are fitted to the score. The search never sees them."""
