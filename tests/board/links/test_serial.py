import contextlib
import io
import random
import socket
import threading
import time
from pathlib import PurePosixPath
from types import SimpleNamespace

import pytest
import serial
import serial.rfc2217

from edgectx.board.links.serial import port
from edgectx.board.links.serial.link import SerialLink
from edgectx.board.profile import Profile
from edgectx.board.shell import Shell
from edgectx.util.errors import BoardError, InputError, LinkLostError
from edgectx.util.progress import Progress
from tests.support.console import PASSWORD, USER
from tests.support.system import wait_until

SHELLS = ["bash", "busybox", "minimal"]


@contextlib.contextmanager
def connected(address, password=None, log=None, **profile):
    with contextlib.closing(SerialLink(Profile(address=address, **profile), password)) as link:
        link.on_console = log.extend if log is not None else link.on_console
        link.connect()
        yield link


def echoes(link):
    return link.run("echo hello", timeout_s=30).text == "hello"


@pytest.mark.parametrize("shell", SHELLS)
def test_status_and_both_streams_come_back_apart(start_console, shell):
    with connected(start_console(shell).address) as link:
        done = link.run(
            "printf '%s\\n\\n' '板 *$x\\ [ 1.5] login: '; echo \"it's\" >&2; exit 7", timeout_s=30
        )
        assert (done.status, done.stdout.decode(), done.stderr) == (
            7,
            "板 *$x\\ [ 1.5] login: \n\n",
            b"it's\n",
        )
        assert link.details["encoding"] == ("printf" if shell == "minimal" else "base64")


@pytest.mark.slow
@pytest.mark.parametrize("shell", SHELLS)
def test_64_kib_cross_a_noisy_line_intact_in_short_lines_both_ways(start_console, shell):
    console, content = (
        start_console(shell),
        random.Random(0).randbytes(2**16 if shell == "busybox" else 2**14),
    )
    text = content.hex().encode()[: 2**14]
    (console.home / "text").write_bytes(text)
    console.noise(1, byte_rate=1 / 5000, kernel_rate=1 / 20)
    with connected(console.address) as link:
        board = Shell(link, "board", 30, Progress(), None)

        def send_rest():
            file = console.home / "it's a copy"
            rest = io.BytesIO(content[file.stat().st_size if file.exists() else 0 :])
            link.append(rest, PurePosixPath(file), lambda _: None)

        board.persist(send_rest)
        assert board.run("cat text").stdout == text
    assert (console.home / "it's a copy").read_bytes() == content
    assert console.damaged > 3 < console.kernel_lines + 2
    assert max(map(len, console.to_board.split(b"\n"))) < 1024


def test_a_command_runs_once_however_often_its_frame_is_sent(start_console):
    console = start_console("busybox")
    with connected(console.address) as link:
        console.noise(3, byte_rate=1 / 300)
        for _ in range(25):
            link.run("echo x >>count", timeout_s=60)
        console.noise()
    assert (console.home / "count").read_text() == "x\n" * 25


@pytest.mark.parametrize("shell", SHELLS)
def test_it_logs_in_and_out_and_keeps_the_password_from_the_log(start_console, shell):
    console, log = start_console(shell, login=True), bytearray()
    with connected(console.address, PASSWORD, log, user=USER) as link:
        console.print(b"[   12.500000] thermal: too hot\n" + PASSWORD.encode() + b"\n")
        assert echoes(link)
    wait_until(lambda: console.from_board.endswith(b"login: "))
    assert b"thermal: too hot" in log
    assert b"board login: " + USER.encode() in log
    assert PASSWORD.encode() not in log


def test_it_logs_in_through_a_steady_stream_of_kernel_messages(start_console):
    console, done = start_console(login=True), threading.Event()

    def chatter():
        while not done.wait(0.1):
            console.print(b"[  512.000001] eth0: link is down\n")

    (kernel := threading.Thread(target=chatter)).start()
    try:
        with connected(console.address, PASSWORD, user=USER) as link:
            assert echoes(link)
    finally:
        done.set()
        kernel.join()


def test_a_wrong_password_is_refused_and_not_tried_for_ever(start_console):
    console = start_console(login=True)
    with pytest.raises(BoardError, match="refused the login"), connected(console.address, "wrong", user=USER):
        pass
    assert console.to_board.count(b"wrong") == 3


def test_the_password_is_not_given_to_a_prompt_that_was_already_there(start_console):
    console = start_console(login=True)
    console.type(b"someone-else\n")
    wait_until(lambda: console.from_board.endswith(b"Password: "))
    with connected(console.address, PASSWORD, user=USER) as link:
        assert echoes(link)
    assert console.to_board.index(USER.encode()) < console.to_board.index(PASSWORD.encode())


@pytest.mark.parametrize("shell", SHELLS)
def test_an_open_shell_is_left_as_it_was_found(start_console, shell):
    console = start_console(shell)
    console.type(b"mine=kept; cd /; echo is''-ready\n")
    wait_until(
        lambda: b"is-ready\r\n" in console.from_board and b">" in console.from_board.rpartition(b"\n")[2]
    )
    before = console.terminal_modes
    with connected(console.address) as link:
        assert echoes(link)
    wait_until(lambda: console.terminal_modes == before, 10)
    console.type(b'echo "$mine:$PWD:$_edgectx:$LC_ALL."\n')
    wait_until(lambda: b"kept:/::." in console.from_board, 10)


@pytest.mark.parametrize("left_behind", [b"echo 'an open quote\n", b"cat\n", b"touch half-typed", b"\x13"])
def test_a_console_left_in_a_muddle_is_taken_over(start_console, left_behind):
    console = start_console("busybox")
    wait_until(lambda: console.from_board)
    console.type(left_behind)
    with connected(console.address) as link:
        assert echoes(link)
    assert not (console.home / "half-typed").exists()


def test_the_receiver_of_a_host_that_vanished_is_replaced(start_console):
    console = start_console()
    vanished = SerialLink(Profile(address=console.address), None)
    vanished.connect()
    vanished._port.close()
    with connected(console.address) as link:
        assert echoes(link)


def test_a_board_without_stty_or_md5sum_still_works(start_console):
    with connected(start_console("minimal", tools="cat sha256sum").address) as link:
        assert echoes(link)
        assert link.details["checksum"] == "sha256"


def test_a_board_with_no_checksum_at_all_is_told_so(start_console):
    with (
        pytest.raises(BoardError, match="no md5sum"),
        connected(start_console("minimal", tools="cat").address),
    ):
        pass


def test_a_full_disk_is_named(start_console):
    with connected(start_console("minimal").address) as link, pytest.raises(BoardError, match="disk is full"):
        link.append(io.BytesIO(b"data"), PurePosixPath("/dev/full"), lambda _: None)


def test_nothing_is_typed_at_a_bootloader_s_countdown_and_the_port_stays_open(start_console, monkeypatch):
    console, opened, real = start_console(), [], serial.serial_for_url
    monkeypatch.setattr(serial, "serial_for_url", lambda *a, **k: opened.append(real(*a, **k)) or opened[-1])
    with connected(console.address + "?dtr=0&rts=off") as link:
        console.print(
            b"[ 99.000001] Kernel panic - not syncing: Attempted to kill init!\n"
            b"Hit any key to stop autoboot: 3 "
        )
        wait_until(lambda: link._port.has_news)
        typed = len(console.to_board)
        with pytest.raises(LinkLostError, match="Attempted to kill init"):
            echoes(link)
        reconnecting = threading.Thread(target=link.connect)
        reconnecting.start()
        for digit in b"210":
            time.sleep(0.7)
            console.print(bytes([digit]))
            assert len(console.to_board) == typed
        reconnecting.join()
        assert echoes(link)
        assert link.take_panic() == "Kernel panic - not syncing: Attempted to kill init!"
    assert [(each.dtr, each.rts) for each in opened] == [(False, False)]


def test_a_pulled_cable_is_a_lost_link(start_console):
    console = start_console()
    with connected(console.address) as link:
        console.unplugged = True
        with pytest.raises(LinkLostError, match="no answer"):
            link.run(":", timeout_s=1)


def test_a_by_id_name_works_and_a_port_is_not_shared(start_console, tmp_path):
    console = start_console()
    (name := tmp_path / "usb-FTDI_FT232R_A50285BI-if00-port0").symlink_to(console.device)
    with connected(f"serial://{name}?baud=1500000") as link:
        assert echoes(link)
        with pytest.raises(LinkLostError, match="in use"), connected(console.address):
            pass


def test_writes_are_paced_on_request(start_console, monkeypatch):
    pauses = []
    monkeypatch.setattr(port, "time", SimpleNamespace(sleep=pauses.append))
    console = start_console()
    with connected(console.address + "?txchunk=32&txdelay=2ms") as link:
        assert echoes(link)
    assert set(pauses) == {0.002 + 32 * 10 / 115200}
    assert len(pauses) >= len(console.to_board) / 32


def test_rfc2217(start_console):
    class NoModemLines(serial.Serial):
        cts = dsr = ri = cd = False
        _update_dtr_state = _update_rts_state = lambda self: None

    def serve(listener, device):
        with contextlib.suppress(OSError), listener.accept()[0] as client:
            client.settimeout(0.01)
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            manager = serial.rfc2217.PortManager(device, SimpleNamespace(write=client.sendall))
            while True:
                client.sendall(b"".join(manager.escape(device.read(4096))))
                with contextlib.suppress(TimeoutError):
                    if not (data := client.recv(4096)):
                        return
                    device.write(b"".join(manager.filter(data)))

    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        NoModemLines(start_console().device, timeout=0) as device,
    ):
        (server := threading.Thread(target=serve, args=(listener, device))).start()
        with connected(f"rfc2217://127.0.0.1:{listener.getsockname()[1]}?baud=57600") as link:
            assert echoes(link)
        server.join()
        assert device.baudrate == 57600


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("serial://", "names no port"),
        ("serial:///dev/x?buad=9600", "Did you mean baud"),
        ("serial:///dev/x?baud=fast", "baud in the address"),
    ],
)
def test_a_wrong_address_is_named(address, message):
    with pytest.raises(InputError, match=message):
        SerialLink(Profile(address=address), None)
