"""Evenly spaced states of a run, within a memory limit, and the most recently used ones."""

from copy import copy
from typing import Self

MAX_CHECKPOINT_BYTES = 64 * 2**20
RECENT_COUNT = 6


class Checkpoints[State]:
    """One thread may add while others read. A stored state is never mutated."""

    def __init__(self, initial_state: State, spacing: int, state_bytes: int) -> None:
        self.spaced_states = (spacing, [initial_state])
        """The updates between two states, and the states. One tuple, so that reads are atomic."""
        self._max_count = max(2, MAX_CHECKPOINT_BYTES // state_bytes)
        self._recent: tuple[tuple[int, State], ...] = ()

    @property
    def next_update(self) -> int:
        """The update whose state is to be added next."""
        spacing, states = self.spaced_states
        return spacing * len(states)

    def add(self, state: State) -> None:
        spacing, states = self.spaced_states
        states.append(state)
        if len(states) > self._max_count:
            self.spaced_states = (2 * spacing, states[::2])

    def copy_initial(self) -> Self:
        """Return a copy that holds only the initial state."""
        spacing, states = self.spaced_states
        restarted = copy(self)
        restarted.spaced_states, restarted._recent = (spacing, states[:1]), ()
        return restarted

    def find_latest(self, update: int) -> tuple[int, State]:
        """Return the latest stored (update, state) at or before `update`."""
        spacing, states = self.spaced_states
        index = min(update // spacing, len(states) - 1)
        recent = (entry for entry in self._recent if entry[0] <= update)
        return max([(index * spacing, states[index]), *recent], key=lambda entry: entry[0])

    def cache_state(self, update: int, state: State) -> None:
        """Store a recently used state, so that stepping on from it is cheap."""
        self._recent = (*self._recent[1 - RECENT_COUNT :], (update, state))
