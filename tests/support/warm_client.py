"""Stands in for `python`: has the warm server fork the program, and lives as long as that does."""

import _socket as socket  # The module around it would double the time of a start.
import marshal
import os
import struct
import sys

server = socket.socket(socket.AF_UNIX)
server.connect(os.environ["PLYWOOD_TEST_SERVER"])
server.sendmsg([b"."], [(socket.SOL_SOCKET, socket.SCM_RIGHTS, struct.pack("3i", 0, 1, 2))])
server.sendall(marshal.dumps((sys.argv[1:], os.getcwd(), dict(os.environ))))  # noqa: PTH109
os._exit(server.recv(1)[0])
