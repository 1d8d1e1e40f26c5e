"""The search's bets: odds that are sums of fitted weights, one from each of a few tables."""
