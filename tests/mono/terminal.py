"""Usage: terminal.py COMMAND...
Runs terminal.cs, as COMMAND, on a terminal of its own, and plays both the terminal and the person at it."""
import fcntl
import os
import pty
import signal
import struct
import subprocess
import sys
import termios

master, slave = pty.openpty()
unread = b""


def resize(columns, rows):
    fcntl.ioctl(master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))


def expect(text, answer=b""):
    """Reads up to the text, then types the answer."""
    global unread
    while text not in unread:
        try:
            unread += os.read(master, 4096)
        except OSError:
            sys.exit(f"expected {text!r}, and the program ended with {unread!r}")
    unread = unread.partition(text)[2]
    os.write(master, answer)


resize(80, 24)
settings = termios.tcgetattr(master)
program = subprocess.Popen(sys.argv[1:], stdin=slave, stdout=slave, stderr=slave, env={**os.environ, "TERM": "xterm"},
                           start_new_session=True, preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0))
os.close(slave)

WHERE_IS_THE_CURSOR, TOP_LEFT = b"\x1b[6n", b"\x1b[1;1R"
expect(WHERE_IS_THE_CURSOR, TOP_LEFT)
expect(b"size 80x24 False")
expect(b"\x1b[31mred")
expect(b"\x1b[10;5Hat 4,9 False")
for typed, name in (b"Q", b"Q Shift"), (b"\x1bOA", b"UpArrow 0"), (b"\x02", b"B Control"):
    expect(b"key?", typed)
    expect(b"got " + name)
expect(b"line?")
expect(WHERE_IS_THE_CURSOR, TOP_LEFT + "naïvx\x7fe\n".encode())
expect("read [naïve]".encode())
expect(b"resize?")
termios.tcsetattr(master, termios.TCSANOW, settings)  # as a shell does while a program is stopped
program.send_signal(signal.SIGCONT)
expect(b"\x1b[?1h")
if termios.tcgetattr(master) == settings:
    sys.exit("the program did not take the terminal back")
resize(100, 30)
expect(b"interrupt?", b"\x03")
expect(b"as input?", b"\x03")
expect(b"got 3")
if program.wait() != 0:
    sys.exit(f"exit status {program.returncode}")
if termios.tcgetattr(master) != settings:
    sys.exit("the terminal's settings were not put back")
