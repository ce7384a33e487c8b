"""A continuous score that chooses the same class as a vote of neighbours, for drawing.

Votes jump, and a jump cannot be traced smoothly between the nodes of a grid. So the winner scores how much nearer
its last voters are than the rivals that would have to replace them. That falls to zero at the boundary.
"""

import numpy as np

from ..core.numbers import Array


def vote_margin(distances: Array, counts: Array, is_voter: Array, votes: Array) -> Array:
    """Classes × points, from the parts of a `Ballot`."""
    order = np.arange(len(votes))[:, None] / len(votes)  # breaks ties
    standing = votes - order
    is_winner = standing == standing.max(axis=0)
    to_beat = np.where(is_winner, -1, standing).max(axis=0)
    swaps = np.ceil((standing.max(axis=0) - to_beat) / 2)  # of a voter for a rival, that could change the result
    own = (counts * is_winner[:, None]).sum(axis=0)
    leaving = (own * is_voter)[::-1].cumsum(axis=0)[::-1]
    coming = ((counts.sum(axis=0) - own) * ~is_voter).cumsum(axis=0)
    voter = np.where(leaving >= swaps, distances, 0).max(axis=0)
    rival = np.where(coming >= swaps, distances, distances[-1]).min(axis=0)
    lead = rival - voter + 1e-4 * distances[-1] + 1e-200  # positive in a tie too
    losers = -1 if len(votes) == 2 else standing / votes.sum(axis=0) / 4 - 1
    return lead * np.where(is_winner, 1, losers)
