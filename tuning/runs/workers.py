"""Where tasks run: local processes or a Dask cluster, behind one `concurrent.futures` interface."""

import itertools
import multiprocessing
import multiprocessing.connection
import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import psutil

from plywood_base.cores import usable_cores
from plywood_base.errors import InputError, quoted
from plywood_base.terminal import warn

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

START_METHOD = "spawn"
CONNECT_SECONDS = 10
LOST_SCHEDULER = "lost the scheduler; start it again, and the same command resumes the run"
MOST_WINDOWS_WORKERS = 61
WORKER_WAIT_SECONDS, FAREWELL_SECONDS = 60, 7
SUSPEND_SECONDS, SUSPEND_POLL_SECONDS = 1, 0.001

AT_WORKER_EXIT: list[Callable[[], None]] = []  # These run beside whatever a local worker is doing.


def _suspend(process: psutil.Process) -> None:
    """Wait for the signal to act: a fork that is under way still ends in a child."""
    process.suspend()
    if os.name == "nt":  # There it has acted already.
        return
    deadline = time.monotonic() + SUSPEND_SECONDS
    while process.status() not in (psutil.STATUS_STOPPED, psutil.STATUS_ZOMBIE) and time.monotonic() < deadline:
        time.sleep(SUSPEND_POLL_SECONDS)


def kill_family(pid: int) -> None:
    """Kill a process and all that it started."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        try:
            _suspend(process)  # A child started after the listing would live on.
            for child in process.children():
                kill_family(child.pid)
        finally:
            process.kill()


@dataclass(frozen=True)
class Workers:
    executor: Executor
    slots: Callable[[], int]  # A cluster can grow and shrink.

    def run(self, function: Callable[[Task], Outcome], tasks: Iterable[Task]) -> Generator[Outcome, None, None]:
        """Outcomes as they finish. A task is drawn only when a worker is free, so memory stays flat."""
        tasks = iter(tasks)
        running: set[Future[Outcome]] = set()
        try:
            while True:
                for task in itertools.islice(tasks, max(self.slots() - len(running), 0)):
                    running.add(self.executor.submit(function, task))
                if not running:
                    return
                done, running = wait(running, timeout=1, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
        except BrokenExecutor:
            raise InputError("a worker process was killed; the same command resumes the run") from None
        finally:
            for future in running:
                future.cancel()


def _start_local_worker(lifeline: Any) -> None:
    """Signals are for the main process alone: an engine that one killed would be scored as a crash."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: None)
    threading.Thread(target=_exit_when_cut, args=[lifeline], daemon=True).start()


def _exit_when_cut(lifeline: Any) -> None:
    """The main process closes its end when the work is over, and so does its death."""
    try:
        multiprocessing.connection.wait([lifeline])
        for farewell in AT_WORKER_EXIT:
            farewell()
        for child in psutil.Process().children():
            kill_family(child.pid)
    finally:
        os._exit(0)


@contextmanager
def _local_workers(concurrency: int) -> Iterator[Workers]:
    if os.name == "nt" and concurrency > MOST_WINDOWS_WORKERS:
        warn(f"Windows allows {MOST_WINDOWS_WORKERS} local workers, so that many run; for more, use --scheduler")
        concurrency = MOST_WINDOWS_WORKERS
    before, context = set(multiprocessing.active_children()), multiprocessing.get_context(START_METHOD)
    lifeline, our_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(concurrency, context, _start_local_worker, (lifeline,))
    try:
        yield Workers(pool, lambda: concurrency)
    finally:
        started, deadline = set(multiprocessing.active_children()) - before, time.monotonic() + FAREWELL_SECONDS
        our_end.close()
        for worker in started:
            has_ended = multiprocessing.connection.wait([worker.sentinel], max(deadline - time.monotonic(), 0))
            if worker.pid and not has_ended:
                kill_family(worker.pid)
        pool.shutdown(cancel_futures=True)
        lifeline.close()


@contextmanager
def _cluster_workers(address: str, concurrency: int | None) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm.core import CommClosedError
    except ImportError:
        raise InputError('--scheduler needs the extra `cluster`: pip install ".[cluster]"') from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"cannot reach the scheduler {quoted(address)}: {error}") from None

    def slots() -> int:
        if client.status != "running":
            raise InputError(LOST_SCHEDULER)
        return concurrency or max(sum(client.nthreads().values()), 1)

    with client:
        try:
            client.wait_for_workers(1, timeout=WORKER_WAIT_SECONDS)
        except TimeoutError:
            raise InputError(f"the scheduler {quoted(address)} has no workers") from None
        try:
            yield Workers(client.get_executor(pure=False), slots)
        except (KilledWorker, CancelledError) as error:
            raise InputError(
                f"the cluster lost a task ({type(error).__name__}); the same command resumes the run"
            ) from None
        except Exception as error:  # Without its scheduler, a client fails in many ways.
            if client.status == "running" and not isinstance(error, CommClosedError):
                raise
            raise InputError(LOST_SCHEDULER) from None


@dataclass(frozen=True)
class WorkerConfig:
    """The user's choice of where to work. It may change when a run is resumed."""

    concurrency: int | None = None
    scheduler: str | None = None

    def open(self) -> AbstractContextManager[Workers]:
        if self.scheduler:
            return _cluster_workers(self.scheduler, self.concurrency)
        return _local_workers(self.concurrency or usable_cores())
