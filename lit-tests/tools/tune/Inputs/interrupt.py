"""Runs a command, presses Ctrl-C after its first line of progress, and prints all that it said."""

import os
import signal
import subprocess
import sys

command = subprocess.Popen(sys.argv[1:], stderr=subprocess.PIPE, text=True, start_new_session=True)
first = command.stderr.readline()
os.killpg(command.pid, signal.SIGINT)
print(first + command.stderr.read())
sys.exit(command.wait())
