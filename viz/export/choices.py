"""What an export can be asked for. It stands apart from the exporters, whose libraries are slow to import."""

from collections.abc import Sequence

from bucketscope.viz.export.subject import APPROXIMATE, COMPARE, EXPLORE

Size = tuple[int, int]
Steps = str | Sequence[int]

PANES = {
    **dict.fromkeys(("network", "tree", "sizes"), EXPLORE),
    **dict.fromkeys(("map", "errors", "overall", "values", "losses", "bounds"), APPROXIMATE),
    **dict.fromkeys(("timing", "buckets", "saving", "costs"), COMPARE),
}
TABLES = ("marginals", "buckets", "steps")
STEP_SIZES = ("removal", "bucket", "phase")
