"""Stands in for `python`: has the warm server fork the program, and lives as long as that does."""

import marshal
import os
import socket
import sys

with socket.socket(socket.AF_UNIX) as server:
    server.connect(os.environ["PLYWOOD_TEST_SERVER"])
    socket.send_fds(server, [b"."], [0, 1, 2])
    server.sendall(marshal.dumps((sys.argv[1:], os.getcwd(), dict(os.environ))))  # noqa: PTH109
    os._exit(server.recv(1)[0])
