"""What a plot says about its learners: their names, and whatever is wrong with their fits."""

from ..scene.evaluation import Outcome
from ..scene.reports import describe
from ..scene.scene import Scene


def name_in_plot(scene: Scene, index: int) -> str:
    """Short where that is enough to tell the learners in one plot apart."""
    learners = [scene.shown[j].learner for panel in scene.panels if index in panel for j in panel]
    learner = scene.shown[index].learner
    if sum(other.id == learner.id for other in learners) > 1:
        return describe(learner)
    return learner.short_title or learner.title


def plot_title(scene: Scene, members: list[int]) -> str:
    if len(scene.panels) == 1:
        return ""
    return "  ·  ".join(describe(scene.shown[i].learner, numbers=len(members) == 1) for i in members)


def notice_of(outcome: Outcome, members: list[int], named: bool) -> tuple[str, bool]:
    """The sentences for one plot, each after its learner's name if `named`; and whether they are alarming."""
    scene, fits = outcome.scene, outcome.fits
    if outcome.verdict and scene.active in members:
        return outcome.verdict[0], not outcome.verdict[1]
    notices: dict[str, str] = {}
    for i in members:
        if fits[i].message and (i == scene.leader_of(members) or fits[i].in_trouble or fits[i].refusal):
            notices.setdefault(fits[i].message, f"{name_in_plot(scene, i)}: " * named)
    return "\n".join(name + message for message, name in notices.items()), any(fits[i].in_trouble for i in members)
