"""Lessons and practice as objects in Python."""

import html
import os
from typing import cast

import panel as pn

from bucketscope.apps.display import Display
from bucketscope.apps.learn.lesson import Course, Score
from bucketscope.apps.learn.library import TITLES
from bucketscope.apps.learn.pages import Tutor
from bucketscope.apps.learn.practice import PRACTICE
from bucketscope.apps.learn.reading import parse_lesson
from bucketscope.apps.learn.screen import OWN, LearnScreen
from bucketscope.apps.notebook import prepare
from bucketscope.apps.query import Query
from bucketscope.apps.query_settings import opened
from bucketscope.apps.samples import sample
from bucketscope.apps.session import Session
from bucketscope.apps.shell import App
from bucketscope.engine import checks
from bucketscope.engine.errors import InputError, suggestion
from bucketscope.engine.formats.source import FilePath, Source
from bucketscope.engine.model.findings import Constraints, Evidence
from bucketscope.engine.model.network import Network
from bucketscope.engine.progress import Progress


class LessonWidget(pn.viewable.Viewer):
    """The app, open on its Learn tab. A second display carries on from where the first one stands."""

    def __init__(self, query: Query, course: Course, title: str) -> None:
        super().__init__()
        self._course = course
        session = Session(query, "learn", is_default=course.chosen != PRACTICE)
        still = f"<p>{html.escape(title)}: run this cell to answer the questions.</p>"
        self._display = Display(session, self._build, still=lambda: still)
        prepare()

    @property
    def score(self) -> Score:
        """`right`, `answered` and `questions` of the lesson on screen; all 0 until it is displayed."""
        return self._course.score

    def _build(self, session: Session) -> App:
        session.screen = "learn"
        app = App(session)
        cast(LearnScreen, app.screens["learn"]).course = self._course
        return app

    def __panel__(self) -> Display:
        return self._display


def lesson(name_or_path: FilePath | int = "one-bucket-at-a-time") -> LessonWidget:
    """A bundled lesson by name or number, or a lesson's file, for a notebook's cell or for `.servable()`.

    A mistake in the file raises `InputError` at once, and names the page and the key.
    """
    if isinstance(name_or_path, int):
        if not 1 <= name_or_path <= len(TITLES):
            raise InputError(f"The lessons are numbered from 1 to {len(TITLES)}.")
        name_or_path = list(TITLES)[name_or_path - 1]
    name, query = os.fspath(name_or_path), Query(sample("asia"))
    if isinstance(name_or_path, str) and name in TITLES:
        return LessonWidget(query, Course(name), TITLES[name])
    if name.replace("-", "").isalnum() and not os.path.isfile(name):  # noqa: PTH113 (Path's own can raise)
        raise InputError(f"There is no lesson or file {name!r}.{suggestion(name, list(TITLES))}")
    own = parse_lesson(Source.read(name))
    Tutor().check(own, Progress())
    return LessonWidget(query, Course(OWN, own), own.title)


def practice(
    network: Network | FilePath = "asia",
    evidence: Evidence = None,
    constraints: Constraints = None,
    *,
    seed: int = 0,
) -> LessonWidget:
    """A round of questions about any network that `load` takes. One seed always asks the same ones."""
    query = Query.checked(opened(network), evidence, constraints)
    return LessonWidget(query, Course(PRACTICE, seed=checks.whole("seed", seed)), "Practice")
