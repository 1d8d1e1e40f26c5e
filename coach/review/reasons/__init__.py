"""Why a move was bad, as typed facts."""
