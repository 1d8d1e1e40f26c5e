"""Labels for positions."""
