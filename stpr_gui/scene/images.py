"""What a model has, as images: those that it misreads, its own galleries, and its reconstructions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..algorithms.core.marks import Gallery
from ..algorithms.core.numbers import Array
from .inputs import UNDECIDED, decisions
from .outcome import Fit, Outcome
from .scene import Scene, Study
from .studies import trials_for

#: So many images are reconstructed; a pane has room for no more.
RECONSTRUCTED = 20
_JUDGED = {"train": "training images", "cv": "images in cross-validation", "test": "test images"}


@dataclass(frozen=True, eq=False)
class Galleries:
    """In the data's own pixels."""

    galleries: tuple[Gallery, ...]


def pixel_range(scene: Scene) -> tuple[float, float]:
    """The values that are shown as white and as black."""
    sample = scene.points.X[:: len(scene.points) // 200 + 1]
    return (float(sample.min()), float(sample.max())) if sample.size and np.ptp(sample) else (0.0, 1.0)


def in_pixels(gallery: Gallery, fit: Fit) -> Gallery:
    back = fit.transform.directions if gallery.are_directions else fit.transform.inverse
    return replace(gallery, images=back(gallery.images))


def _misread(scene: Scene, study: Study, fit: Fit) -> Gallery:
    """Or those of the confusion matrix's chosen cell."""
    images, captions, total = [], [], 0
    for model, slots, X, points in trials_for(scene, study, fit):
        true, read = points.labels, decisions(model, slots, X)
        is_shown = (
            (true == study.cell[0]) & (read == study.cell[1]) if study.cell else (true != read) & (read != UNDECIDED)
        )
        images.append(points.X[is_shown])
        captions += [
            f"{scene.classes[a]}→{scene.classes[b]}" for a, b in zip(true[is_shown], read[is_shown], strict=True)
        ]
        total += len(points)
    judged = f"{len(captions):,} of {total:,} {_JUDGED[study.measure_in(scene)]}"
    if study.cell:
        title = "{} read as {}".format(*(scene.classes[k] for k in study.cell))
        return Gallery(f"Class {title}: {judged}", np.vstack(images))
    return Gallery(f"Misread, true→read: {judged}", np.vstack(images), captions)


def _reconstructions(scene: Scene, study: Study, fit: Fit) -> Iterator[Gallery]:
    assert fit.model
    points = scene.test if len(scene.test) else scene.points
    firsts = np.searchsorted(np.sort(points.labels), points.labels)
    ranks = points.labels.argsort(kind="stable").argsort() - firsts  # within each class
    originals = points.X[np.lexsort((points.labels, ranks))[:RECONSTRUCTED]]  # the classes in turn
    if scene.through is not None and not (originals == scene.through).all(axis=1).any():
        originals = np.vstack([scene.through, originals[:-1]])
    low, high = pixel_range(scene)
    noisy = originals + study.noise * (high - low) * np.random.default_rng(0).standard_normal(originals.shape)
    result = fit.model.reconstruct(fit.transform(noisy))
    if result is not None:
        which = "Test images" if len(scene.test) else "Training images"
        yield Gallery(f"{which}, with noise" if study.noise else which, noisy)
        yield in_pixels(Gallery("Their reconstructions", result), fit)


def _decision_on(image: Array, name: str, fit: Fit) -> Iterator[Gallery]:
    assert fit.model
    for own in fit.model.galleries_at(fit.transform(image)):
        images = np.vstack([image, in_pixels(own, fit).images])
        yield Gallery(f"{name}, and {own.title.lower()}", images, ["?", *own.captions])


def galleries_of(outcome: Outcome) -> Galleries:
    scene, fit, study = outcome.scene, outcome.active, outcome.scene.study or Study()
    assert fit.model
    galleries = [_misread(scene, study, fit)] if fit.has_rule else []

    if scene.through is not None:
        galleries += _decision_on(np.array(scene.through), "The chosen image", fit)
    elif galleries and len(galleries[0].images):
        galleries += _decision_on(galleries[0].images[0], "The first of those", fit)
    galleries += [in_pixels(own, fit) for own in fit.model.galleries() if len(own.images)]
    galleries += _reconstructions(scene, study, fit)
    captions = [scene.classes[k] for k in scene.points.labels[:200]]
    return Galleries(tuple(galleries) or (Gallery("Training images", scene.points.X[:200], captions),))
