"""Random pedigrees, as the Bayesian networks of genetic linkage analysis."""

from __future__ import annotations

import itertools
import string

import numpy as np

from bucketscope.engine.arrays import Floats
from bucketscope.engine.formats.limits import MAX_CELLS
from bucketscope.engine.model.factor import Factor
from bucketscope.engine.model.network import Network
from bucketscope.sample_networks.settings import check_number, check_size, check_whole, seeded

_SIDES = ("pat", "mat")
_MOST_CHILDREN = 3
_COUSIN_MARRIAGES = 0.3  # the chance of marrying within the family, which makes a loop, where one can

Parents = tuple[int, int] | None


def pedigree(
    people: int,
    loci: int = 1,
    *,
    alleles: int = 2,
    recombination: float = 0.1,
    typed: float = 0.0,
    seed: int = 0,
) -> Network:
    """A random family tree, with the genes of each person at `loci` places along one chromosome.

    Person 3 has at locus 1 the alleles `P3_L1_pat` and `P3_L1_mat` and their unordered pair `P3_L1_geno`.
    `P3_L1_pat_from` says which of the father's two copies came down; from one locus to the next it
    switches with probability `recombination`.

    The share `typed` of the people, youngest first, have genotypes drawn from the model and folded into
    their tables as zeros. `log10_z` is then the likelihood of those genotypes.

    >>> pedigree(3).variables[-5:]
    ['P3_L1_pat_from', 'P3_L1_pat', 'P3_L1_mat_from', 'P3_L1_mat', 'P3_L1_geno']
    """
    check_whole("people", people, 3)
    check_whole("loci", loci, 1)
    check_whole("alleles", alleles, 2, len(string.ascii_uppercase))
    check_number("recombination", recombination, 0.5)
    check_number("typed", typed, 1)
    check_size(5 * people * loci, "tables or thereabouts")
    check_size(people * loci * (alleles**4 // 2 + 5 * alleles**3), "numbers or thereabouts", MAX_CELLS)
    random = seeded(seed)

    family = _family_tree(people, random)
    genes = _Genes(alleles, recombination, random)
    for locus in range(loci):
        frequencies = random.dirichlet(np.full(alleles, 4.0))
        for person, parents in enumerate(family):
            genes.add_alleles(person, locus, parents, frequencies)
            genes.add_genotype(person, locus, is_typed=person >= people - round(typed * people))
    return Network(genes.states, genes.factors, kind="bayesian", name=f"pedigree{people}x{loci}")


def _family_tree(people: int, random: np.random.RandomState) -> list[Parents]:
    """Each person's father and mother, who come earlier in the list. A founder has none."""
    family: list[Parents] = [None, None]
    couple = (0, 1)
    unmarried: list[int] = []
    while True:
        children = min(random.randint(1, _MOST_CHILDREN + 1), people - len(family))
        if people - len(family) - children == 1:  # a new couple needs room for a spouse and a child
            children += 1
        unmarried += range(len(family), len(family) + children)
        family += [couple] * children
        if len(family) == people:
            return family
        eldest = unmarried.pop(0)
        cousin = next((other for other in unmarried if family[other] != family[eldest]), None)
        if cousin is not None and random.random_sample() < _COUSIN_MARRIAGES:
            unmarried.remove(cousin)
            couple = (eldest, cousin)
        else:
            couple = (eldest, len(family))
            family.append(None)


class _Genes:
    """Collects variables parents first, and draws a state for each, so that typed genotypes are possible."""

    def __init__(self, alleles: int, recombination: float, random: np.random.RandomState) -> None:
        self.states: dict[str, list[str]] = {}
        self.factors: list[Factor] = []
        self._random = random
        self._index: dict[str, int] = {}
        self._drawn: dict[str, int] = {}
        self._alleles = list(string.ascii_uppercase[:alleles])
        self._genotypes = list(map("".join, itertools.combinations_with_replacement(self._alleles, 2)))
        self._switch = np.array([[1 - recombination, recombination], [recombination, 1 - recombination]])
        same = np.eye(alleles)
        # Axes: the parent's paternal allele, their maternal allele, which one came down, the child's allele.
        self._inherit = np.stack(np.broadcast_arrays(same[:, None], same[None, :]), axis=2)
        pairs = [[min(a, b) + max(a, b) for b in self._alleles] for a in self._alleles]
        self._pair_up = (np.array(pairs)[..., None] == np.array(self._genotypes)).astype(np.float64)

    def add_alleles(self, person: int, locus: int, parents: Parents, frequencies: Floats) -> None:
        if parents is None:
            for allele in _both_alleles(person, locus):
                self._add(allele, self._alleles, [], frequencies)
            return
        for side, parent in zip(_SIDES, parents, strict=True):
            selector = _name(person, locus, f"{side}_from")
            if locus == 0:
                self._add(selector, list(_SIDES), [], np.full(2, 0.5))
            else:
                self._add(selector, list(_SIDES), [_name(person, locus - 1, f"{side}_from")], self._switch)
            sources = [*_both_alleles(parent, locus), selector]
            self._add(_name(person, locus, side), self._alleles, sources, self._inherit)

    def add_genotype(self, person: int, locus: int, *, is_typed: bool) -> None:
        name = _name(person, locus, "geno")
        self._add(name, self._genotypes, _both_alleles(person, locus), self._pair_up, observed=is_typed)

    def _add(
        self, name: str, states: list[str], parents: list[str], table: Floats, *, observed: bool = False
    ) -> None:
        row = table[tuple(self._drawn[parent] for parent in parents)]
        self._drawn[name] = self._random.choice(len(states), p=row)
        if observed:
            table = table * (np.arange(len(states)) == self._drawn[name])
        self._index[name] = len(self.states)
        self.states[name] = states
        self.factors.append(Factor(tuple(self._index[v] for v in (*parents, name)), table))


def _name(person: int, locus: int, part: str) -> str:
    return f"P{person + 1}_L{locus + 1}_{part}"


def _both_alleles(person: int, locus: int) -> list[str]:
    return [_name(person, locus, side) for side in _SIDES]
