"""The Open button, the drop target, and the notice that says what came of them."""

import re
from functools import partial
from io import BytesIO
from typing import Any

import param

from bucketscope.apps.asking import AskedPart, Reply
from bucketscope.apps.jobs.admission import check_memory, check_room
from bucketscope.apps.messages import Count
from bucketscope.apps.part import part_script, part_styles
from bucketscope.apps.session import Session
from bucketscope.apps.share.opening import open_scenario
from bucketscope.apps.upload_files import observing, read_upload
from bucketscope.engine.errors import InputError
from bucketscope.engine.formats.files import READERS
from bucketscope.engine.wording import count, listing

MAX_UPLOAD = 64 * 2**20  # bytes in one drop, as they are on disk

_QUICK_TO_READ = 300_000  # bytes of text


class Receiver(AskedPart):
    """Files come in pieces, since the server closes a connection that sends a large message."""

    limit = param.Integer(default=MAX_UPLOAD)

    def __init__(self, **params: Any) -> None:
        super().__init__(**params)
        self._received = bytearray()

    async def on_piece(self, offset: Count, piece: bytes) -> Reply:
        if offset + len(piece) > self.limit:
            self._received.clear()
            raise InputError(f"The upload is over the limit of {self.limit >> 20} MiB.")
        check_memory()
        self._received[offset:] = piece
        return {}

    def _take_files(self, names: list[str], sizes: list[int]) -> list[tuple[str, bytes]]:
        """The pieces so far are these files, end to end."""
        is_whole = len(names) == len(sizes) > 0 and sum(sizes) <= len(self._received)
        received, self._received = BytesIO(self._received), bytearray()
        if not is_whole:
            raise InputError("The upload did not arrive whole. Try again.")
        return [(name, received.read(size)) for name, size in zip(names, sizes, strict=True)]


class Opener(Receiver):
    formats = param.String(default=", ".join(sorted(reader.title for reader in READERS)))
    fills_page = param.Boolean()

    _esm = part_script("upload")

    def __init__(self, session: Session, fills_page: bool) -> None:
        super().__init__(
            channel=session.channel, fills_page=fills_page, stylesheets=part_styles("upload"), margin=0
        )
        self._session = session

    async def on_open(self, names: list[str], sizes: list[Count]) -> Reply:
        files = self._take_files(names, sizes)
        before = self._session.query.network
        read = partial(read_upload, files, before)
        # A compressed file may unpack to any size. It has control bytes, which text has not.
        is_large = sum(sizes) > _QUICK_TO_READ or any(re.search(rb"[\0-\x08]", data) for _, data in files)
        upload = await self._work("reading the files", read, is_large=is_large)
        check_room(upload.scenario.query.network if upload.scenario else upload.network)
        if upload.scenario is not None:
            open_scenario(self._session, upload.scenario)
            return {"told": upload.told}
        self._session.edit(upload.applied_to(self._session.query))
        stored = {} if upload.network is before else upload.network.stored_evidence
        texts = [f"{name} = {state}" for name, state in stored.items()]
        offer = f"The file holds {count(len(texts), 'finding')}: {listing(texts)}." if texts else ""
        return {"told": upload.told, "warnings": upload.warnings, "offer": offer}

    async def on_apply(self) -> Reply:
        query = self._session.query
        if not query.network.stored_evidence:
            raise InputError("Those findings belong to a network that is no longer open.")
        self._session.edit(observing(query, query.network.stored_evidence))
        return {}
