import asyncio
import threading

from bucketscope.apps.job import Job


async def until(condition):
    async with asyncio.timeout(10):
        while not condition():
            await asyncio.sleep(0.01)


def test_superseded_work_is_never_delivered_even_if_it_ignores_the_cancel():
    async def scenario():
        job, delivered, release, finished = Job(), [], threading.Event(), threading.Event()
        job.start(lambda _: (release.wait(10), finished.set()), delivered.append)
        await until(lambda: "stage" in job.report)
        job.start(lambda _: "new", delivered.append)
        await until(lambda: delivered)
        release.set()
        await until(finished.is_set)
        await asyncio.sleep(0.05)
        return delivered, job.report

    assert asyncio.run(scenario()) == (["new"], {})


def test_a_failure_is_reported_and_the_next_work_runs(caplog):
    async def scenario():
        job, delivered = Job(), []
        job.start(lambda _: 1 / 0, delivered.append)
        await until(lambda: "stopped" in job.report)
        assert "ZeroDivisionError" in job.report["stopped"]
        job.start(lambda _: 1, delivered.append)
        await until(lambda: delivered)
        return delivered, job.report

    assert asyncio.run(scenario()) == ([1], {})
    assert "ZeroDivisionError" in caplog.text
