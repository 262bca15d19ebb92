"""A page with no browser: it asks the server for all that a browser would, and draws nothing."""

import json
import re

from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect


class BarePage:
    """`document` is the page's Bokeh document, as JSON text."""

    def __init__(self, home, cookie=""):
        self.home, self._headers = home, {"Cookie": cookie}

    async def load(self, path="explore", *, with_scripts=False):
        client = AsyncHTTPClient(max_clients=1000)
        html = (await client.fetch(f"{self.home}/{path}", headers=self._headers, request_timeout=120)).body
        for script in re.findall(rb'src="(static/[^"]+)"', html) * with_scripts:
            await client.fetch(f"{self.home}/{script.decode()}", request_timeout=120)
        (token,) = re.findall(rb'"token":"([^"]+)"', html)
        address = f"{self.home.replace('http', 'ws', 1)}/{path.partition('?')[0]}/ws"
        self._socket = await websocket_connect(address, subprotocols=["bokeh", token.decode()])
        await self._hear("ACK")
        await self._send("PULL-DOC-REQ", {})
        self.document = await self._hear('{"doc":')
        return self

    async def answer(self):
        """Ask for the first answer, as the stage does when it appears."""
        (self._link,) = re.findall(r'"id":"(\w+)","attributes":\{"name":"StageLink"', self.document)
        await self._event("document_ready")
        await self._request(action="refresh")
        return self

    async def click(self, variable, state):
        await self._request(action="pick", variable=variable, state=state, shift=False)

    def close(self):
        self._socket.close()

    async def _request(self, **request):
        await self._event("data_event", model={"id": self._link}, data=_map(request))
        await self._hear(r"\"probabilities\": [")

    async def _event(self, name, **values):
        event = {"type": "event", "name": name, "values": _map(values)}
        sent = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}
        await self._send("PATCH-DOC", {"events": [sent]})

    async def _send(self, kind, content):
        for part in ({"msgid": "1", "msgtype": kind}, {}, content):
            await self._socket.write_message(json.dumps(part))

    async def _hear(self, wanted):
        while wanted not in (text := await self._socket.read_message()):
            pass
        return text


def _map(values):
    return {"type": "map", "entries": list(values.items())}
