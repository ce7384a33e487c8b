"""What a lecturer adds to a scene: a question, annotations, and an exercise's conditions."""

from dataclasses import dataclass

#: What a question can hold back until it is answered.
WITHHELD = {
    "boundary": "The boundary, and all else",
    "errors": "The errors",
    "step": "The next step",
    "costs": "What the priors and losses do",
}
#: What a slide can offer in a presentation, besides its learner's settings.
CONTROLS = {"learner": "The list of learners", "tools": "The drawing tools", "costs": "Priors and losses"}
ANNOTATIONS = "pen", "arrow", "label", "query"
MAX_ANNOTATIONS, MAX_PEN_PLACES, MAX_LABEL_LENGTH = 200, 2_000, 300
LOCKS = {"data": "The data", "method": "The method", "settings": "The method and all its settings"}
MAX_CONDITIONS = 8


@dataclass(frozen=True)
class Annotation:
    kind: str  #: one of ANNOTATIONS
    places: tuple[tuple[float, float], ...]  #: in the data's units, on the axes that `plane` names
    text: str = ""
    plane: str = "0,1"  #: see `Scene.plane_name`


@dataclass(frozen=True)
class Condition:
    quantity: str  #: a key of `exercises.QUANTITIES`, or of the model's values or settings
    bound: float
    is_least: bool = False  #: else the bound is the most that is allowed


@dataclass(frozen=True)
class Exercise:
    """Its task is the scene's caption."""

    conditions: tuple[Condition, ...] = ()
    locks: frozenset[str] = frozenset()
    reference: str = ""  #: the id of the built-in learner that the student's own code is to agree with
