"""Decisions from known or learned probabilities: Bayesian ones, and those that need no priors."""
