"""Drills made of a player's own mistakes, when each is asked again, and what to work on."""
