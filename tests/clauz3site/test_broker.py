from concurrent.futures import ThreadPoolExecutor
from queue import Empty

import pytest
from kombu import Connection


@pytest.fixture
def connect(tmp_path):
    options = {
        "transport": "clauz3site.broker:Transport",
        "transport_options": {"folder": tmp_path},
    }
    return lambda: Connection("folder://localhost", **options)


def put(connect, queue, bodies):
    with connect() as connection, connection.SimpleQueue(queue) as messages:
        for body in bodies:
            messages.put(body)


def take_until(connect, queue, finished=lambda: True):
    taken = []
    with connect() as connection, connection.SimpleQueue(queue, no_ack=True) as messages:
        while True:
            was_finished = finished()
            try:
                taken.append(messages.get_nowait().payload)
            except Empty:
                if was_finished:
                    return taken


def test_each_queue_keeps_its_order(connect):
    put(connect, "a", [1, 2, 3])
    put(connect, "b", [4])
    assert (take_until(connect, "a"), take_until(connect, "b")) == ([1, 2, 3], [4])


def test_racing_readers_get_each_message_whole_and_once(connect):
    bodies = [[number, "x" * 20_000] for number in range(300)]
    with ThreadPoolExecutor(4) as pool:
        writer = pool.submit(put, connect, "a", bodies)
        readers = [pool.submit(take_until, connect, "a", writer.done) for _ in range(3)]
    assert sorted(body for reader in readers for body in reader.result()) == bodies


def test_a_damaged_message_does_not_block_the_queue(connect, tmp_path):
    put(connect, "a", [1, 2])
    min((tmp_path / "a").iterdir()).write_text('{"body": ')
    assert take_until(connect, "a") == [2]
