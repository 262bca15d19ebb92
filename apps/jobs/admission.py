"""Whether the server has room for another page, or a page for another network."""

from collections.abc import Iterable

import psutil

from bucketscope.apps.jobs import budgets
from bucketscope.apps.jobs.visitors import current_page, current_visitor, is_shared, known_page, open_pages
from bucketscope.apps.samples import table_bytes
from bucketscope.engine.errors import InputError
from bucketscope.engine.model.network import Network
from bucketscope.engine.wording import memory_size

_SHARE_FOR_PAGES = 0.75  # of the total memory, which leaves the rest to workers


def page_refusal() -> str:
    """Why the page that is being made cannot open, if so."""
    if known_page():
        return ""
    visitor, others = current_visitor(), [page.visitor for page in open_pages()]
    if others.count(visitor) >= budgets.PAGES_EACH:
        return (
            f"This browser has {budgets.PAGES_EACH} bucketscope pages open, which is the limit. "
            "Close one, and then reload this page."
        )
    # Every login gets one page, so that no login can shut the others out.
    is_owed_one = visitor.has_login and all(other.login is not visitor.login for other in others)
    if len(others) >= budgets.most_pages() and not is_owed_one:
        cause = f"The server has {budgets.most_pages():,} pages open, which is its limit."
    elif _is_short_of_memory():
        cause = "The server is short of memory."
    else:
        return ""
    return f"{cause} Close any bucketscope page that you do not need, and reload this one in a minute."


def check_memory() -> None:
    if _is_short_of_memory():
        raise InputError("The server is short of memory, so it takes no file now. Try again in a minute.")


def is_too_much(networks: Iterable[Network]) -> bool:
    """Would this page, holding them, take its browser over the budget for networks?"""
    own = set(filter(table_bytes, networks))
    return bool(own) and is_shared() and sum(map(table_bytes, own | _elsewhere())) > budgets.KEPT_BYTES


def check_room(network: Network) -> None:
    """One page may always hold one network."""
    elsewhere = _elsewhere()
    if elsewhere and network not in elsewhere and is_too_much([network]):
        raise InputError(
            f"With this network your pages would hold over {memory_size(budgets.KEPT_BYTES)} of tables, "
            "which is the limit on a shared server. Close another page first."
        )


def _elsewhere() -> set[Network]:
    """The networks in this browser's other pages, but for samples."""
    own = current_page()
    others = [page for page in open_pages() if page.visitor is own.visitor and page is not own]
    return {network for page in others for network in page.networks if table_bytes(network)}


def _is_short_of_memory() -> bool:
    return is_shared() and psutil.Process().memory_info().rss > _SHARE_FOR_PAGES * budgets.total_memory()
