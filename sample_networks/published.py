"""Networks from the literature, as the bnlearn repository distributes them."""

from functools import partial
from pathlib import Path

from bucketscope.engine.formats.files import read_network
from bucketscope.sample_networks.sample import Sample

_REPOSITORY = "From the bnlearn Bayesian Network Repository (CC BY-SA 3.0)."

# name: (title, description, authors)
_NETWORKS = {
    "asia": ("Asia", "A small chest clinic with one logical OR.", "Lauritzen and Spiegelhalter (1988)."),
    "alarm": (
        "Alarm",
        "Patient monitoring, with hardly a zero in its tables.",
        "Beinlich, Suermondt, Chavez and Cooper (1989).",
    ),
    "insurance": (
        "Insurance",
        "The risks and costs of insuring a car.",
        "Binder, Koller, Russell and Kanazawa (1997).",
    ),
    "water": (
        "Water",
        "Waste water treatment over four time slices.",
        "F. V. Jensen, Kjærulff, Olesen and Pedersen (1989).",
    ),
    "mildew": (
        "Mildew",
        "Mildew in winter wheat, with large tables that are mostly zeros.",
        "A. L. Jensen and F. V. Jensen (1996).",
    ),
    "hailfinder": (
        "Hailfinder",
        "Forecasting severe weather.",
        "Abramson, Brown, Edwards, Murphy and Winkler (1996).",
    ),
    "munin1": (
        "Munin1",
        "Diagnosis from electromyography: one part of the MUNIN system.",
        "Andreassen and others (1989).",
    ),
    "diabetes": (
        "Diabetes",
        "Insulin adjustment, as a long chain of time slices.",
        "Andreassen, Hovorka, Benn, Olesen and Carson (1991).",
    ),
    "link": ("Link", "Genetic linkage in a large pedigree with many loops.", "C. S. Jensen and Kong (1999)."),
    "pigs": ("Pigs", "Genotypes in a pedigree of pigs.", ""),
}


def data_path(name: str) -> Path:
    return Path(__file__).parent / "data" / f"{name}.bif.gz"


PUBLISHED = {
    name: Sample(
        title,
        description,
        f"{authors} {_REPOSITORY}".strip(),
        "Published",
        partial(read_network, data_path(name)),
    )
    for name, (title, description, authors) in _NETWORKS.items()
}
