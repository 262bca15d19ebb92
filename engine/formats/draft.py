"""A Bayesian network in the making: what every format with named variables checks, apart from its syntax."""

import contextlib
import itertools
import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from bucketscope.engine.arrays import Floats, Ints
from bucketscope.engine.errors import suggestion
from bucketscope.engine.formats import limits
from bucketscope.engine.formats.family import LARGEST_MISS, QUIET_MISS, ROUNDING, Family, Locator, TableError
from bucketscope.engine.formats.source import Source, shown
from bucketscope.engine.model.factor import Factor
from bucketscope.engine.model.network import CycleError, Network

_POSITION = re.compile(r'[\s"]*position[\s=:"]*\(([^()]*)\)', re.IGNORECASE)
_OBSERVED = re.compile(r'\s*"?observed(?:\s*=|\s)(.*)', re.IGNORECASE | re.DOTALL)
_UNTITLED = ("", "unknown", "unnamedBN", "anonymousBN")
_LISTED = 8
_LARGEST_WEIGHT = 1e300


def interval_names(edges: Sequence[str]) -> list[str]:
    """
    >>> interval_names(["0", "0", "2.5"])
    ['0', '0 to 2.5']
    """
    return [low if low == high else f"{low} to {high}" for low, high in itertools.pairwise(edges)]


class Draft:
    """Declare every variable, then each `family` and its table, then take the `network`.

    Every `at` is an offset into the source, for messages.
    """

    def __init__(self, source: Source, *, normalise: bool = True) -> None:
        self.source = source
        self._positions: dict[str, tuple[float, float]] = {}
        self._evidence: dict[str, str] = {}
        self._unsupported: list[tuple[str, str, int]] = []
        self._misordered: tuple[str, int] | None = None
        self._normalise = normalise
        self._states: dict[str, Sequence[str]] = {}
        self._declared_at: dict[str, int] = {}
        self._families: dict[str, Family] = {}
        self._tables: dict[str, Floats] = {}
        self._state_count = 0
        self._cell_count = 0
        self._rescaled: list[tuple[str, int]] = []

    def __contains__(self, variable: str) -> bool:
        return variable in self._states

    def add_variable(self, name: str, states: Sequence[str], at: int) -> None:
        self._state_count += len(states)
        if name in self._states:
            fault = f"the variable {name} is declared twice."
        elif not states:
            fault = f"{name} has no states."
        elif len(set(states)) < len(states):
            fault = f"{name} lists the state {Counter(states).most_common(1)[0][0]!r} twice."
        elif len(self._states) == limits.MAX_VARIABLES:
            fault = f"the file is over the limit of {limits.MAX_VARIABLES:,} variables."
        elif self._state_count > limits.MAX_STATES:
            fault = f"the file is over the limit of {limits.MAX_STATES:,} states."
        else:
            self._states[name] = states
            self._declared_at[name] = at
            return
        raise self.source.error(fault, at)

    def unsupported(self, name: str, kind: str, at: int) -> None:
        self._unsupported.append((name, kind, at))

    def refuse_unsupported(self) -> None:
        """Call it once every variable is declared, so that one message names them all."""
        by_kind: dict[str, list[str]] = {}
        for name, kind, _ in self._unsupported:
            by_kind.setdefault(kind, []).append(name)
        if by_kind:
            listed = "; ".join(
                f"{kind} node{'s' * (len(own) > 1)} {', '.join(own[:_LISTED])}"
                + ", ..." * (len(own) > _LISTED)
                for kind, own in list(by_kind.items())[:_LISTED]
            )
            cause = f"only discrete chance nodes with tables are supported, and the file has {listed}."
            raise self.source.error(cause, self._unsupported[0][2])

    def place(self, name: str, words: Sequence[str], *, upwards: bool = False) -> None:
        """Note a point, or the middle of a box. A faulty position is no reason to refuse a network."""
        if name in self._states and len(words) in (2, 4):
            with contextlib.suppress(ValueError):
                x, y = (sum(map(float, words[axis::2])) / (len(words) // 2) for axis in (0, 1))
                if math.isfinite(x + y):
                    self._positions[name] = (x, 0 - y if upwards else y)

    def observe(self, name: str, state: str) -> None:
        if state in self._states.get(name, ()):
            self._evidence[name] = state

    def add_property(self, name: str, text: str) -> None:
        """Free text on a variable, where JavaBayes and its heirs keep a position or a finding."""
        if position := _POSITION.match(text):
            self.place(name, position[1].replace(",", " ").split())
        elif observed := _OBSERVED.match(text):
            state = observed[1].strip()
            self.observe(name, state if state in self._states[name] else state.strip('"'))

    def family(self, child: str, parents: Sequence[str], at: int) -> Family:
        """Check a table's heading and size, before its numbers are read."""
        for name in (child, *parents):
            if name not in self._states:
                raise self.source.error(
                    f"there is no variable {name!r}.{suggestion(name, list(self._states))}", at
                )
        if child in self._families:
            raise self.source.error(f"{child} has a second probability table.", at)
        if len({child, *parents}) <= len(parents):
            name = Counter((child, *parents)).most_common(1)[0][0]
            raise self.source.error(f"the table of {child} names {name} twice.", at)
        parent_states = tuple(map(self._states.__getitem__, parents))
        rows, columns = math.prod(map(len, parent_states)), len(self._states[child])
        self._cell_count += rows * columns
        if self._cell_count > limits.MAX_CELLS:
            raise self.source.error(
                f"the table of {child} takes the file over the limit of {limits.MAX_CELLS:,} numbers.", at
            )
        self._families[child] = Family(child, tuple(parents), parent_states, rows, columns, at)
        return self._families[child]

    def add_table(
        self,
        family: Family,
        table: Floats,
        row_at: Locator,
        *,
        weights: bool = False,
        zero_rows: bool = False,
    ) -> None:
        """`row_at` finds a row in the source. `weights` may have any sum; `zero_rows` may be all zeros."""
        self._tables[family.child] = self.checked(family, table, row_at, weights=weights, zero_rows=zero_rows)

    def checked(
        self,
        family: Family,
        table: Floats,
        row_at: Locator,
        *,
        weights: bool = False,
        zero_rows: bool = False,
    ) -> Floats:
        """The table with its rows checked, and made to sum to one."""
        most = _LARGEST_WEIGHT if weights else 1 + LARGEST_MISS
        if not (table.min() >= 0 and table.max() <= most):
            row, column = divmod(int(((table >= 0) & (table <= most)).argmin()), family.columns)
            cause = f"{family.row_label(row)} holds {table[row, column]:g}, which is not a probability."
            raise TableError(self.source.message(cause, row_at(row)), row, column, family.child)
        sums = table.sum(axis=1)
        if zero_rows:
            sums[sums == 0] = 1
        miss = np.abs(sums - 1)
        worst = int(sums.argmin() if weights and not sums.all() else miss.argmax())
        if miss[worst] > QUIET_MISS + ROUNDING:
            cause = f"{family.row_label(worst)} sums to {sums[worst]:.6g}"
            if miss[worst] > LARGEST_MISS + ROUNDING and not (weights and sums[worst]):
                message = self.source.message(f"{cause}, not 1.", row_at(worst))
                raise TableError(message, worst, None, family.child)
            self._rescaled.append((cause, 0 if self._rescaled else row_at(worst)))
        if self._normalise and miss[worst] > ROUNDING:
            sums[miss <= ROUNDING] = 1
            table = table / sums[:, None]
        return table

    def add_table_by_first_parent(self, family: Family, table: Floats, at: int, writer: str) -> None:
        """For a writer that runs the first parent fastest, against its format's rule."""
        sizes = [len(own) for own in reversed(family.parent_states) if len(own) > 1]
        rows = np.arange(family.rows).reshape(sizes).T.ravel()
        self.add_table(family, table[rows], lambda _: at)
        self._misordered = self._misordered or (writer, at)

    def add_function(
        self, family: Family, outcomes: Sequence[str], places: Mapping[str, int | None], at: int
    ) -> None:
        """A deterministic table, from each row's outcome. `places` gives the state that an outcome names."""
        if len(outcomes) != family.rows:
            raise self.source.error(
                f"{family.child} needs {family.rows} outcomes, but has {len(outcomes)}.", at
            )
        chosen = [places.get(outcome) for outcome in outcomes]
        if None in chosen:
            row = chosen.index(None)
            raise self.source.error(
                f"{family.row_label(row)} gives {shown(outcomes[row])}, which is no state.", at
            )
        self._tables[family.child] = np.zeros((family.rows, family.columns))
        self._tables[family.child][np.arange(family.rows), np.array(chosen)] = 1

    def row_numbers(self, family: Family, settings: Sequence[Sequence[str]], listed_at: Locator) -> Ints:
        """Which row of the table each setting of the parents stands for."""
        if set(map(len, settings)) - {len(family.parents)}:
            place = next(place for place, own in enumerate(settings) if len(own) != len(family.parents))
            raise self.source.error(
                f"the row {shown('(' + ', '.join(settings[place]) + ')')} of {family.child} must give one"
                f" state for each parent ({', '.join(family.parents) or 'it has none'}).",
                listed_at(place),
            )
        rows = np.zeros(len(settings), dtype=np.int64)
        columns = zip(*settings, strict=True)
        for parent, states, column in zip(family.parents, family.parent_states, columns, strict=False):
            index = {state: place for place, state in enumerate(states)}
            try:
                rows = rows * len(states) + np.array([index[state] for state in column])
            except KeyError as fault:
                state = fault.args[0]
                cause = f"in the table of {family.child}, {parent} has no state {shown(state)}."
                raise self.source.error(
                    cause + suggestion(state, states), listed_at(column.index(state))
                ) from None
        return rows

    def add_rows(
        self,
        family: Family,
        rows: Ints,
        values: Floats,
        listed_at: Locator,
        default: tuple[Floats, int] | None = None,
    ) -> None:
        """A table from rows in any order. `default` is the row for all the others, and where it stands."""
        times_given = np.bincount(rows, minlength=family.rows)
        if np.count_nonzero(times_given) < len(rows):
            row = int(times_given.argmax())
            second = int(np.flatnonzero(rows == row)[1])
            raise self.source.error(f"{family.row_label(row)} is given twice.", listed_at(second))
        if len(rows) < family.rows and default is None:
            raise self.source.error(f"{family.row_label(int(times_given.argmin()))} is missing.", family.at)
        table = np.empty((family.rows, family.columns))
        if default is not None:
            table[:] = default[0]
        table[rows] = values

        def row_at(row: int) -> int:
            return default[1] if default and not times_given[row] else listed_at(int((rows == row).argmax()))

        self.add_table(family, table, row_at)

    def network(self, name: str) -> Network:
        if not self._states:
            raise self.source.error("the file declares no variables.")
        for variable, at in self._declared_at.items():
            if variable not in self._tables:
                raise self.source.error(f"{variable} has no probability table.", at)
        index = {variable: place for place, variable in enumerate(self._states)}
        factors = (
            Factor(tuple(map(index.__getitem__, (*family.parents, child))), self._tables[child])
            for child, family in self._families.items()
        )
        try:
            network = Network(
                self._states,
                factors,
                kind="bayesian",
                name=self.source.stem if name in _UNTITLED and self.source.text else name,
                positions=self._positions,
                stored_evidence=self._evidence,
            )
        except CycleError as fault:
            at = max(self._families[child].at for child in fault.cycle)
            raise CycleError(
                self.source.message(f"the arcs form a cycle: {' -> '.join(fault.cycle)}.", at), fault.cycle
            ) from None
        if self._rescaled:
            (cause, at), *others = self._rescaled
            also = f", as were rows in {len(others)} more of the tables" if others else ""
            self.source.warn(f"{cause}. It was scaled to sum to 1{also}.", at)
        if self._misordered:
            writer, at = self._misordered
            cause = (
                f"{writer} lists rows with the first parent fastest, against the format. They were read so."
            )
            self.source.warn(cause, at)
        return network
