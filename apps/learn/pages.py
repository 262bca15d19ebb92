"""Turning a page of a lesson into what the student sees. All of this runs off the event loop."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from bucketscope.apps.learn.bucket_questions import Cell, Entries, Home, Scope
from bucketscope.apps.learn.cost_questions import Cheapest, Saving, Total, Width
from bucketscope.apps.learn.error_questions import Errors, Side
from bucketscope.apps.learn.figures import check_figures, filled
from bucketscope.apps.learn.lesson import Answer, Attempt, Lesson, Mistake, Page, Scene
from bucketscope.apps.learn.pictures import approximate_view, exact_view
from bucketscope.apps.learn.pruning_questions import Detected, NextRemoval, Possible, StatesLeft
from bucketscope.apps.learn.question import Question, Table, blaming
from bucketscope.apps.learn.work import Work
from bucketscope.apps.samples import is_sample
from bucketscope.engine.errors import InputError
from bucketscope.engine.planning.recipe import ALGORITHMS
from bucketscope.engine.progress import Progress
from bucketscope.engine.wording import shortened
from bucketscope.sample_networks import SAMPLES
from bucketscope.viz.picture import picture

QUESTIONS: dict[str, type[Question]] = {
    "next-removal": NextRemoval,
    "states-left": StatesLeft,
    "detected": Detected,
    "possible": Possible,
    "home": Home,
    "scope": Scope,
    "entries": Entries,
    "cell": Cell,
    "width": Width,
    "total": Total,
    "cheapest": Cheapest,
    "saving": Saving,
    "side": Side,
    "errors": Errors,
}

_ORDER_LISTED = 10


@contextmanager
def placing(where: str) -> Iterator[None]:
    """Say where in which file a mistake is."""
    try:
        yield
    except Mistake as mistake:
        raise InputError(f"{where}, {mistake}") from None


@dataclass(frozen=True)
class Shown:
    """One page as it stands: the words for the lesson's pane, and the picture for one of the stages."""

    attempt: Attempt
    question: Question | None
    words: dict[str, Any]
    view: dict[str, Any]
    picture: str


class Tutor:
    """Poses and marks a lesson's questions. It keeps what the engine found, so make one per lesson."""

    def __init__(self) -> None:
        self._found: dict[tuple[Scene, str], Any] = {}

    def work(self, scene: Scene, progress: Progress) -> Work:
        return Work(scene, self._found, progress)

    def pose(self, page: Page, progress: Progress) -> Question:
        work = self.work(page.scene, progress)
        with blaming("ask"):
            question = QUESTIONS[page.ask](work, **page.about)
        if page.step:
            with blaming("step"):
                step = work.landmark(page.step)
            if step > question.last_safe_step:
                raise Mistake("step", f"At {page.step!r} the picture would give the answer away.")
            question.until = step
        return question

    def check(self, lesson: Lesson, progress: Progress) -> None:
        """Find the mistakes that only the engine can, before a student comes to them."""
        for number, page in enumerate(lesson.pages, 1):
            progress.check()
            work = self.work(page.scene, progress)
            with placing(f"{lesson.name}, page {number}"):
                with blaming("algorithm"):
                    work.landmark("start")
                with blaming("step"):
                    work.landmark(page.step or "start")
                if page.ask:
                    self.pose(page, progress)
                for key, text in (("text", page.text), ("after", page.after)):
                    with blaming(key):
                        check_figures(text, work)

    def mark(self, attempt: Attempt, given: Any, progress: Progress) -> Attempt:
        """Answer the open page's question, or with None give up."""
        question = self.pose(attempt.lesson.pages[attempt.page], progress)
        return attempt.answering(Answer(given, given is not None and question.is_right(question.read(given))))

    def show(self, attempt: Attempt, progress: Progress) -> Shown:
        pages, at = attempt.lesson.pages, attempt.page
        page, answer = pages[at], attempt.answers.get(at)
        work = self.work(page.scene, progress)
        question = self.pose(page, progress) if page.ask else None
        # The picture goes no further than any open question about the same scene allows.
        limits = [
            self.pose(pages[p], progress).until for p in attempt.waiting if pages[p].scene == page.scene
        ]
        limit = min(limits, default=None)
        step = question.shown if question else work.landmark(page.step or "answer")
        if question and limit is not None:
            limit = max(limit, question.until) if answer else question.until
        is_open = bool(question) and not answer
        if page.scene.is_approximate:
            scenes = dict.fromkeys(other.scene for other in pages[:at] if other.scene.base is page.scene.base)
            waiting = {page.scene, *(pages[p].scene for p in attempt.waiting)}
            earlier = [self.work(s, progress) for s in scenes if s.is_approximate and s not in waiting]
            view, drawing = approximate_view(work, limit, question, is_open, earlier), ""
        else:
            view, drawing = (
                exact_view(work, limit, question, is_open, page.graph),
                picture(work.plan.network, progress),
            )
        view["step"] = step if limit is None else limit + 1 if is_open else min(step, limit)
        words = {"title": page.title, "scene": _setting(work, question), "text": filled(page.text, work)}
        if question:
            words |= _asked(question) | (
                {"after": filled(page.after, work)} | _marked(question, answer) if answer else {}
            )
        return Shown(attempt, question, words, view, drawing)


def _setting(work: Work, question: Question | None) -> dict[str, Any]:
    scene, network = work.scene, work.plan.network
    # A heuristic's order lists only the variables that GAC leaves open, which may be the question.
    is_told = not isinstance(scene.base.order, str) or (
        question and question.until >= work.landmark("propagated")
    )
    order = work.plan.order if isinstance(scene.base.order, str) else list(scene.base.order)
    return {
        "network": SAMPLES[network.name].title if is_sample(network) else network.name or "Your network",
        "algorithm": ALGORITHMS[scene.algorithm].title + f", i-bound {scene.i_bound}" * scene.is_approximate,
        "findings": [shortened(finding.text) for finding in scene.base.findings],
        "order": order if is_told and len(order) <= _ORDER_LISTED else [],
    }


def _asked(question: Question) -> dict[str, Any]:
    offered = {"prompt": question.prompt, "form": question.form, "choices": list(question.choices)}
    return {"question": offered | {"givens": [table._asdict() for table in question.givens()]}}


def _marked(question: Question, answer: Answer) -> dict[str, Any]:
    read = None if answer.given is None else question.read(answer.given)
    reasons = [reason._asdict() if isinstance(reason, Table) else reason for reason in question.explain(read)]
    yours = None if read is None else question.in_words(read)
    return {
        "verdict": {
            "right": answer.is_right,
            "yours": yours,
            "solution": question.solution,
            "reasons": reasons,
        }
    }
