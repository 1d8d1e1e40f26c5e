"""A score taken apart into named terms."""
