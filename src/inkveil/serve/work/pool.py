"""Hand tasks to the workers in order of arrival, and replace a worker that has died or taken too long."""

import asyncio
import os
import pickle
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar, TypeVarTuple, cast

from inkveil.errors import BlockedError
from inkveil.serve.engines import Engines
from inkveil.serve.settings import Settings
from inkveil.serve.work.wire import HEADER_BYTES, framed

_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# Workers read files from strangers, and need neither.
_SECRETS = ("INKVEIL_TOKEN", "INKVEIL_KEY")
_SECONDS_TO_LEAVE = 5


class Worker:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._process: asyncio.subprocess.Process | None = None
        self.failed_to_start = False

    async def start(self) -> None:
        environment = {name: value for name, value in os.environ.items() if name not in _SECRETS} | _ONE_THREAD
        command, pipe = (sys.executable, "-P", "-m", "inkveil.serve.work"), asyncio.subprocess.PIPE
        try:
            self._process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, env=environment)
            await self._exchange(self._settings, None)
        except Exception:
            self.failed_to_start = True
            await self.stop()
            raise
        self.failed_to_start = False

    async def call(self, task: Callable[[Engines, *_Arguments], _Result], *arguments: *_Arguments) -> _Result:
        if self._process is None or self._process.returncode is not None:
            await self.start()
        return cast(_Result, await self._exchange((task, arguments), self._settings.limits.work_seconds))

    async def stop(self) -> None:
        if (process := self._process) and process.stdin:
            process.stdin.close()
            with suppress(TimeoutError):
                await asyncio.wait_for(process.wait(), _SECONDS_TO_LEAVE)
            await self._kill()

    async def _exchange(self, message: object, seconds: float | None) -> Any:
        process = self._process
        assert process and process.stdin and process.stdout
        process.stdin.write(framed(message))
        try:
            async with asyncio.timeout(seconds):
                size = int.from_bytes(await process.stdout.readexactly(HEADER_BYTES))
            content = await process.stdout.readexactly(size)
        except BaseException as error:
            # Its late reply would otherwise go to the next request.
            await self._kill()
            if isinstance(error, TimeoutError):
                raise BlockedError(f"the work took more than {seconds:g} seconds, so there is no result") from None
            if isinstance(error, asyncio.IncompleteReadError):
                raise BlockedError("a worker stopped, perhaps for lack of memory, so there is no result") from None
            raise
        if isinstance(reply := pickle.loads(content), Exception):
            raise reply
        return reply

    async def _kill(self) -> None:
        process, self._process = self._process, None
        if process and process.stdin:
            process.stdin.close()
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()


class Pool:
    def __init__(self, settings: Settings) -> None:
        self._workers = [Worker(settings) for _ in range(settings.workers)]
        self._idle = list(self._workers)
        self._turns = asyncio.Semaphore(settings.workers)

    @property
    def is_healthy(self) -> bool:
        return not all(worker.failed_to_start for worker in self._workers)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        try:
            for outcome in await asyncio.gather(*(each.start() for each in self._workers), return_exceptions=True):
                if outcome:
                    raise outcome
            yield
        finally:
            await asyncio.gather(*(worker.stop() for worker in self._workers))

    @asynccontextmanager
    async def worker(self) -> AsyncIterator[Worker]:
        async with self._turns:
            worker = self._idle.pop()
            try:
                yield worker
            finally:
                self._idle.append(worker)
