"""A few networks from the generators, as samples."""

from functools import partial

from bucketscope.engine.experiments.random_networks import PAPER_DETERMINISM, random_network
from bucketscope.sample_networks.ising import grid, rbm
from bucketscope.sample_networks.linkage import pedigree
from bucketscope.sample_networks.sample import OUR_OWN, Sample

GENERATED = {
    name: Sample(title, description, OUR_OWN, "Generated", build)
    for name, title, description, build in (
        ("grid4x4", "Grid 4 × 4", "A small Ising grid: loops, and no zeros.", partial(grid, 4)),
        (
            "grid10x10",
            "Grid 10 × 10",
            "An Ising grid with strong couplings and wide buckets.",
            partial(grid, 10, coupling=5),
        ),
        ("grid20x20", "Grid 20 × 20", "An Ising grid near the limit of exact inference.", partial(grid, 20)),
        ("grid40x40", "Grid 40 × 40", "An Ising grid too wide for exact inference.", partial(grid, 40)),
        ("rbm8x8", "RBM 8 × 8", "Two layers of units, fully joined.", partial(rbm, 8)),
        (
            "pedigree6x1",
            "Pedigree of 6",
            "One gene in a small family: observe a genotype.",
            partial(pedigree, 6),
        ),
        (
            "pedigree20x3",
            "Pedigree of 20",
            "Three linked genes in an inbred family, half of it typed.",
            partial(pedigree, 20, 3, alleles=3, typed=0.5, seed=3),
        ),
        *(
            (
                name,
                name.title(),
                f"Thirty variables with random tables, {share:.0%} of whose rows allow one state.",
                partial(random_network, share),
            )
            for name, share in PAPER_DETERMINISM.items()
        ),
    )
}
