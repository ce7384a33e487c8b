"""A learner of your own. Save this file, and STPR reloads it and refits.

As it stands, it draws the line halfway between the two class means. Replace the body of `learn`.
"""

import numpy as np

from stpr_gui.algorithms import LinearLearner, LinearRule, Real, Step, step_limit


class MyLearner(LinearLearner):
    summary = "The line halfway between the class means."
    shift = Real("Shift", 0.0, "Each parameter declared here gets a slider.", limits=(-1, 1))
    max_steps = step_limit()
    curves = ("misclassified points",)  # what the timeline plots: one number in each Step

    def check(self, data):
        data.require_classes(exactly_two="This learner")

    def learn(self, data):
        X, y = data.X, data.signs  # a row per point; y is -1 for the first class and +1 for the second
        v = np.zeros(X.shape[1] + 1)  # v = (w, b); the rule is w·x + b > 0
        yield Step(LinearRule(data, v), "Start with no line.", (len(X),))

        first, second = X[y < 0].mean(axis=0), X[y > 0].mean(axis=0)
        w = second - first
        v = np.append(w, self.shift - w @ (first + second) / 2)
        wrong = y * (X @ v[:-1] + v[-1]) <= 0
        yield Step(LinearRule(data, v), "Bisect the means.", (wrong.sum(),))
