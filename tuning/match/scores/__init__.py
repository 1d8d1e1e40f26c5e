"""What results add up to: Elo, sequential tests, ratings and reports."""
