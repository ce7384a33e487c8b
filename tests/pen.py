"""Digits as a mouse draws them: made-up strokes in a unit box, with a shaky hand."""

import numpy as np


def _arc(x, y, rx, ry, start, end):
    """In degrees, clockwise from the right."""
    angles = np.radians(np.linspace(start, end, 14))
    return np.column_stack([x + rx * np.cos(angles), y + ry * np.sin(angles)]).tolist()


SHAPES = {
    "0": [[_arc(0.3, 0.5, 0.3, 0.5, -90, -455)], [_arc(0.42, 0.5, 0.42, 0.5, -80, 275)]],
    "1": [[[(0.3, 0), (0.3, 1)]], [[(0.1, 0.25), (0.35, 0), (0.35, 1)]]],
    "2": [
        [[*_arc(0.3, 0.26, 0.28, 0.26, -170, 35), (0, 1), (0.65, 1)]],
        [[*_arc(0.35, 0.22, 0.3, 0.22, -180, 20), (0.4, 0.68), (0, 0.97), (0.75, 0.97)]],
    ],
    "3": [
        [[*_arc(0.28, 0.24, 0.28, 0.24, -160, 95), *_arc(0.28, 0.74, 0.32, 0.26, -90, 155)]],
        [[*_arc(0.3, 0.22, 0.35, 0.22, -140, 90), *_arc(0.3, 0.72, 0.4, 0.28, -90, 140)]],
    ],
    "4": [
        [[(0.15, 0), (0, 0.6), (0.65, 0.6)], [(0.5, 0.15), (0.48, 1)]],
        [[(0.5, 0), (0, 0.68), (0.7, 0.68)], [(0.5, 0), (0.5, 1)]],
    ],
    "5": [
        [[(0.6, 0), (0.08, 0), (0.05, 0.42), *_arc(0.28, 0.7, 0.32, 0.3, -110, 150)]],
        [[(0.1, 0), (0.05, 0.45), *_arc(0.3, 0.72, 0.36, 0.28, -100, 140)], [(0.1, 0), (0.7, 0)]],
    ],
    "6": [
        [[(0.45, 0), (0.18, 0.22), (0.03, 0.55), *_arc(0.3, 0.75, 0.29, 0.25, 180, -170)]],
        [[*_arc(0.45, 0.6, 0.45, 0.6, -80, -180), *_arc(0.32, 0.73, 0.32, 0.27, 180, -165)]],
    ],
    "7": [[[(0, 0), (0.65, 0), (0.22, 1)]], [[(0, 0), (0.62, 0), (0.25, 1)], [(0.15, 0.52), (0.7, 0.5)]]],
    "8": [
        [_arc(0.3, 0.23, 0.25, 0.23, 90, 450), _arc(0.3, 0.73, 0.3, 0.27, -90, 270)],
        [[*_arc(0.32, 0.2, 0.28, 0.2, -20, -230), *_arc(0.32, 0.78, 0.3, 0.22, -50, 230), (0.58, 0.18)]],
    ],
    "9": [
        [[*_arc(0.3, 0.25, 0.29, 0.25, -10, -360), (0.55, 1)]],
        [[*_arc(0.3, 0.26, 0.3, 0.26, 0, -360), *_arc(0.28, 0.68, 0.32, 0.32, -10, 140)]],
    ],
}


def written(strokes, rng):
    """At any size and place on the pad, a little slanted and stretched."""
    size, slant, stretch = rng.uniform(0.2, 0.8), rng.uniform(-0.15, 0.05), rng.uniform(0.85, 1.15)
    corner = rng.uniform(0.08, 0.95 - size, 2)
    lines = [np.array(stroke, dtype=float) + rng.normal(0, 0.012, (len(stroke), 2)) for stroke in strokes]
    placed = [corner + size * line @ [[stretch, 0], [slant, 1]] for line in lines]
    return tuple(tuple(map(tuple, line.clip(0, 1).tolist())) for line in placed)
