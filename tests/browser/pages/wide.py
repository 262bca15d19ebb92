"""A grid too wide for exact inference."""

import bucketscope as bs

bs.explore(bs.grid(40, 40)).servable()
