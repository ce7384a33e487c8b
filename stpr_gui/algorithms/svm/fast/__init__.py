"""The SVM's default solver. It finds the same optimum as `smo.py`, far sooner; `solver.py` is the way in.

Its tuning constants were found by timing the benchmarks. They change how soon the optimum is reached, never which.
"""
