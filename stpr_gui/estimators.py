"""STPR's classifiers as a scikit-learn estimator. No other module imports scikit-learn."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from .algorithms import LEARNERS, BadSetting, CannotFit, make_learner
from .algorithms.core.numbers import Array


class Classifier(ClassifierMixin, BaseEstimator):
    """Any of STPR's classifiers, for pipelines, cross-validation and grid search.

    Parameters
    ----------
    learner : str, default "svm"
        An id from `stpr list`.
    **settings
        That learner's keys, such as kernel="rbf" or C=10. They are checked by `fit`.

    Attributes
    ----------
    model_ : Model
        What the learner returned, with its `values`, `params` and `status`.
    classes_ : array
    """

    def __init__(self, learner: str = "svm", **settings: Any) -> None:
        self.learner = learner
        self._settings = settings

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Only the settings that were given, so that a search can also change the learner."""
        return {"learner": self.learner, **self._settings}

    def set_params(self, **params: Any) -> Self:
        self.learner = params.pop("learner", self.learner)
        self._settings = self._settings | params
        return self

    def __getattr__(self, key: str) -> Any:
        """A setting that was given reads as an attribute."""
        settings = vars(self).get("_settings", {})
        return settings[key] if key in settings else object.__getattribute__(self, key)

    def __setattr__(self, key: str, value: Any) -> None:
        kind = LEARNERS.get(str(vars(self).get("learner")))
        if kind and key in kind.known_keys():
            self.set_params(**{key: value})
        else:
            super().__setattr__(key, value)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        learner = make_learner(self.learner, **self._settings)
        X, y = validate_data(self, X, y)
        check_classification_targets(y)
        classes = len(np.unique(y))
        if classes < 2:
            raise CannotFit("A classifier needs two classes or more, and y has only one class.")
        if classes > 2 and learner.two_classes_only:
            raise CannotFit(f"Only binary classification is supported. {learner.title} was given {classes} classes.")
        model = learner.fit(X, y)
        if not model.is_classifier:
            advice = ' Give it scope="per-class".' if "scope" in learner.settings() else ""
            raise BadSetting(f"{learner.title} does not classify.{advice}")
        if model.status != "converged" and not model.ends_as_planned:
            warnings.warn(model.message, ConvergenceWarning, stacklevel=2)
        model.features = tuple(getattr(self, "feature_names_in_", ()))
        self.model_: Any = model
        self.classes_ = model.classes
        return self

    def predict(self, X: ArrayLike) -> Array:
        points = self._checked(X)
        return self.model_.predict(points)

    def decision_function(self, X: ArrayLike) -> Array:
        points = self._checked(X)
        return self.model_.decision_function(points)

    @available_if(lambda self: self._declares("gives_probabilities"))
    def predict_proba(self, X: ArrayLike) -> Array:
        points = self._checked(X)
        return self.model_.predict_proba(points)

    def _checked(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return validate_data(self, X, reset=False)

    def _declares(self, flag: str) -> bool:
        return isinstance(self.learner, str) and getattr(LEARNERS.get(self.learner), flag, False)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = not self._declares("two_classes_only")
        tags.classifier_tags.poor_score = self._declares("needs_separable_classes")
        return tags

    def __repr__(self) -> str:
        settings = [f"{key}={value!r}" for key, value in self._settings.items()]
        return f"Classifier({', '.join([repr(self.learner), *settings])})"
