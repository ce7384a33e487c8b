"""What a model has, as images: those that it misreads, its own galleries, and its reconstructions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..algorithms.core.marks import Gallery
from ..algorithms.core.numbers import Array
from .evaluation import UNDECIDED, Fit, Outcome, decisions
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
    ranks = np.argsort(np.argsort(points.labels, kind="stable")) - np.searchsorted(
        np.sort(points.labels), points.labels
    )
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


def galleries_of(outcome: Outcome) -> Galleries:
    scene, fit, study = outcome.scene, outcome.active, outcome.scene.study or Study()
    assert fit.model
    galleries = [_misread(scene, study, fit)] if fit.has_rule else []

    query: Array | None = None if scene.through is None else np.array(scene.through)
    if query is None and galleries and len(galleries[0].images):
        query = galleries[0].images[0]
    for own in fit.model.galleries_at(fit.transform(query)) if query is not None else ():
        assert query is not None
        which = "The first of those" if scene.through is None else "The chosen image"
        galleries.append(
            Gallery(
                f"{which}, and {own.title.lower()}",
                np.vstack([query, in_pixels(own, fit).images]),
                ["?", *own.captions],
            )
        )

    galleries += [in_pixels(own, fit) for own in fit.model.galleries() if len(own.images)]
    galleries += _reconstructions(scene, study, fit)
    captions = [scene.classes[k] for k in scene.points.labels[:200]]
    return Galleries(tuple(galleries) or (Gallery("Training images", scene.points.X[:200], captions),))
