"""Running tasks on any executor, so that a dead worker costs one task and cancelling stops the work."""

import os
import signal
import sys
import tempfile
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Executor, Future, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

from bucketscope.engine import checks
from bucketscope.engine.errors import InputError
from bucketscope.engine.progress import Progress

_Result = TypeVar("_Result")
_Task = TypeVar("_Task", bound=Callable[[Progress], Any])

_MOST_LOCAL_WORKERS = 4  # by default, since each may take a whole memory budget
_ASSUMED_WORKERS = 32  # in an executor that does not say
_POLL_SECONDS = 0.1
_STOP_SECONDS = 10.0


class Pool:
    """The user's executor or Dask client, or else local processes that are started on demand.

    Loky starts them, because it does not import the main module again. So a script needs no guard.
    """

    def __init__(self, executor: Any, workers: int | None) -> None:
        dask = sys.modules.get("distributed")
        given = None if workers is None else checks.whole("workers", workers, least=1)
        self._local_workers = min(given or _MOST_LOCAL_WORKERS, os.cpu_count() or 1)
        if executor is None:
            self._local_workers = given = given or self._local_workers
        elif dask and isinstance(executor, dask.Client):
            given = given or max(_ASSUMED_WORKERS, sum(executor.nthreads().values()))
            executor = executor.get_executor(pure=False)
        elif not isinstance(executor, Executor):
            raise InputError(f"executor is an Executor or a Dask client, not {type(executor).__name__}.")
        self._window = 2 * (given or _ASSUMED_WORKERS)
        self._executor: Any = executor
        self._is_ours = executor is None

    def results(self, tasks: Iterable[_Task], progress: Progress) -> Generator[tuple[_Task, Any], None, None]:
        """Each task with its result, as they finish, or with the exception that kept it from giving one.

        A worker's death can take other tasks with it, so a task fails for good only when it ran alone.
        Closing the generator stops the work.
        """
        waiting, suspects = deque(tasks), deque[_Task]()
        running: dict[Future[Any], _Task] = {}
        with tempfile.TemporaryDirectory(prefix="bucketscope-") as folder:
            stop = Path(folder, "stop")
            try:
                while waiting or suspects or running:
                    progress.check()
                    if not running:
                        alone = bool(suspects)
                        if alone:
                            task = suspects.popleft()
                            running[self._submit(task, stop)] = task
                    while waiting and not alone and not suspects and len(running) < self._window:
                        task = waiting.popleft()
                        running[self._submit(task, stop)] = task
                    wait(running, _POLL_SECONDS, FIRST_COMPLETED)
                    for future in [future for future in running if future.done()]:
                        task = running.pop(future)
                        fault = CancelledError() if future.cancelled() else future.exception()
                        if fault is None or alone:
                            yield task, fault or future.result()
                        else:
                            suspects.append(task)
            finally:
                stop.touch()
                self._stop(list(running))

    def _submit(self, task: Callable[[Progress], _Result], stop: Path) -> "Future[_Result]":
        call = (_stoppable, task, os.fspath(stop), uuid4().hex)
        if self._executor is not None:
            with suppress(BrokenExecutor):
                return self._executor.submit(*call)
            if self._is_ours:
                self._stop([])
            else:
                warnings.warn("The executor broke, so the rest runs in local processes.", stacklevel=2)
        import loky

        from bucketscope.engine.exact.team import THREADS

        threads = {
            "NUMBA_NUM_THREADS": str(max(1, THREADS // self._local_workers))
        }  # for each worker's queries
        self._executor = loky.ProcessPoolExecutor(
            self._local_workers, initializer=follow_parent, initargs=(os.getpid(),), env=threads
        )
        self._is_ours, self._window = True, 2 * self._local_workers
        return self._executor.submit(*call)

    def _stop(self, running: "list[Future[Any]]") -> None:
        if not self._is_ours:
            wait([future for future in running if not future.cancel()], _STOP_SECONDS)
        elif self._executor is not None:
            self._executor.shutdown(kill_workers=True)
            self._executor = None


@contextmanager
def ticking(tick: Callable[[], None], seconds: float = _POLL_SECONDS) -> Iterator[None]:
    """Call `tick` from another thread, several times a second, while the block runs."""
    finished = threading.Event()

    def loop() -> None:
        while not finished.wait(seconds):
            tick()

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()


def follow_parent(parent: int) -> None:
    """A local worker leaves Ctrl-C to its parent, and ends if that is killed, as a kernel can be."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # elsewhere a launcher stands between the two
        threading.Thread(target=watch, daemon=True).start()


def _stoppable(task: Callable[[Progress], _Result], stop: str, _attempt: str) -> _Result:
    """An executor cannot interrupt a task, so the task watches for the stop file, and for Dask's word.

    `_attempt` is unique, or Dask would answer a second attempt with the first one's failure.
    """
    progress, folder = Progress(), Path(stop).parent
    shares_disk, dask_task = folder.exists(), _dask_task()

    def watch() -> None:
        stopped = shares_disk and (Path(stop).exists() or not folder.exists())
        if stopped or (dask_task is not None and dask_task.state == "cancelled"):
            progress.cancel()

    watch()
    with ticking(watch):
        return task(progress)


def _dask_task() -> Any:
    """A Dask worker's record of the task that this thread runs, if it is one."""
    if dask := sys.modules.get("distributed"):
        with suppress(ValueError, AttributeError):  # not in a worker, or not in a task
            worker = dask.get_worker()
            return worker.state.tasks.get(worker.get_current_task())
    return None
