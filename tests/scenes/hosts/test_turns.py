"""A kernel's interrupt, during a turn on the scenes."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from scenes.hosts.turns import turn


@pytest.fixture(autouse=True)
def interruptible():
    """A process that was started in the background ignores interrupts, and a cell does not."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def take_turn():
    with turn():
        return True


def test_an_interrupt_waits_for_the_end_of_the_outermost_turn():
    done = []
    with pytest.raises(KeyboardInterrupt), turn():
        with turn():
            signal.raise_signal(signal.SIGINT)
            done.append("inner")
        done.append("outer")
    assert done == ["inner", "outer"] and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    assert ThreadPoolExecutor().submit(take_turn).result(30)


def test_a_second_interrupt_does_not_wait():
    done = []
    with pytest.raises(KeyboardInterrupt), turn():
        for number in (1, 2):
            signal.raise_signal(signal.SIGINT)
            done.append(number)
    assert done == [1]


def test_a_handler_of_the_users_own_is_left_alone():
    heard = []
    signal.signal(signal.SIGINT, lambda number, _: heard.append(number))
    with turn():
        signal.raise_signal(signal.SIGINT)
    signal.raise_signal(signal.SIGINT)
    assert heard == [signal.SIGINT] * 2
