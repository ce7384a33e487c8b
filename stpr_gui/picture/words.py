"""What a plot says about its learners: their names, and whatever is wrong with their fits."""

from ..scene.outcome import Outcome
from ..scene.reports import describe
from ..scene.scene import Scene


def name_in_plot(outcome: Outcome, index: int) -> str:
    """Short where that is enough to tell the learners in one plot apart."""
    learners = [outcome.fits[j].learner for panel in outcome.scene.panels if index in panel for j in panel]
    learner = outcome.fits[index].learner
    if sum(other.id == learner.id for other in learners) > 1:
        return describe(outcome.fits[index])
    return learner.short_title or learner.title


def plot_title(outcome: Outcome, members: list[int]) -> str:
    if len(outcome.scene.panels) == 1:
        return ""
    if len(members) == 1 and outcome.scene.shown[members[0]].step is not None:
        fit = outcome.fits[members[0]]
        return f"Step {fit.index:,}" + (f" ({fit.step.phase})" if fit.step and fit.step.phase else "")
    return "  ·  ".join(describe(outcome.fits[i], numbers=len(members) == 1) for i in members)


def slice_in_words(scene: Scene) -> str:
    return f"Regions: a slice through the {'mean' if scene.through is None else 'chosen point'}"


def notice_of(outcome: Outcome, members: list[int], named: bool) -> tuple[str, bool]:
    """The sentences for one plot, each after its learner's name if `named`; and whether they are alarming."""
    scene, fits = outcome.scene, outcome.fits
    if outcome.verdict and scene.active in members:
        return outcome.verdict[0], not outcome.verdict[1]
    notices: dict[str, str] = {}
    for i in members:
        if fits[i].is_as_planned:
            continue
        if fits[i].message and (i == scene.leader_of(members) or fits[i].in_trouble or fits[i].refusal):
            notices.setdefault(fits[i].message, (f"{name_in_plot(outcome, i)}: " if named else ""))
    return "\n".join(name + message for message, name in notices.items()), any(fits[i].in_trouble for i in members)


def fitted(text: str, size: float, room: float) -> float:
    """The size at which a text has room, within reason. Only a renderer can measure it, so this is generous."""
    return size * min(max(room / (0.56 * size * max(len(text), 1)), 0.65), 1)


def elided(text: str, letters: int) -> str:
    """Within so many letters; nothing, if that leaves no room for one."""
    if len(text) <= letters:
        return text
    return f"{text[: letters - 1]}…" if letters > 1 else ""
