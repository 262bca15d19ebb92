"""A network whose names are sentences."""

import bucketscope as bs

QUESTION = "Has the patient travelled outside the country in the twelve months before the first visit"
network = bs.Network(
    {
        f"{QUESTION} (reported)": ["Yes, to a region where the disease is common", "No, or only briefly"],
        f"{QUESTION} (recorded)": [
            f"Between {days} and {days + 9} days in all" for days in range(0, 200, 10)
        ],
        "Test": ["positive", "negative"],
    },
    [bs.Factor((0,), [0.3, 0.7]), bs.Factor((0, 1), [0.05] * 40), bs.Factor((0, 2), [0.9, 0.1, 0.2, 0.8])],
    kind="bayesian",
)
bs.explore(network).servable()
