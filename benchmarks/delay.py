"""A local proxy that adds time to each round trip: `python -m benchmarks.delay FROM TO MS`."""

import socket
import sys
import threading
import time
from contextlib import suppress


def carry(source, sink, seconds):
    with suppress(OSError):
        while data := source.recv(1 << 16):
            if seconds:
                time.sleep(seconds)
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)


def main(port, upstream, milliseconds):
    with socket.create_server(("127.0.0.1", port)) as server:
        print("Ready", flush=True)
        while True:
            near, far = server.accept()[0], socket.create_connection(("127.0.0.1", upstream))
            for source, sink, seconds in (near, far, milliseconds / 1000), (far, near, 0):
                sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                threading.Thread(target=carry, args=(source, sink, seconds), daemon=True).start()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
