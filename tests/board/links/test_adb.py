"""The adb link, against the real adbd."""

import contextlib
import io
import os
import threading
from pathlib import PurePosixPath

import pytest
from adbutils import AdbClient

from edgectx.board.links.adb import link as adb_link
from edgectx.board.links.adb.devices import serial_in
from edgectx.board.links.adb.framing import unframed
from edgectx.board.links.link import Completed, NoTunnelError, quote
from edgectx.board.links.open import make_link
from edgectx.board.profile import Profile
from edgectx.util.errors import BoardError, InputError, LinkLostError
from tests.support.adbd_init import ADBD_PORT
from tests.support.system import free_port, listening, wait_until

TMP = PurePosixPath("/data/local/tmp")
SECRET = 's3cret \\n "k3y" $1'


@pytest.fixture
def connect(adbd):
    with contextlib.ExitStack() as stack:

        def connected(address=adbd.address):
            link = stack.enter_context(contextlib.closing(adb_link.AdbLink(address)))
            link.connect()
            return link

        yield connected


@pytest.fixture(params=["current", "old"])
def link(request, connect, adb_relay):
    return connect(adb_relay("old").address) if request.param == "old" else connect()


def run(link, command, **options):
    return link.run(command, timeout_s=20, **options)


def plug_in(port):
    """An emulator is the one device with a serial number that needs no USB."""
    client, serial = AdbClient(), f"emulator-{port - 1}"
    with client.make_connection() as stream:
        stream.send_command(f"host:emulator:{port}")
    wait_until(lambda: serial in [device.serial for device in client.list()], 10)
    return serial


@pytest.mark.parametrize("end", [b"\n", b"\r\n"])
def test_a_reply_that_is_cut_anywhere_is_no_result(end):
    reply = b"greeting\nM:\nout\r\nM:12\nerrM:".replace(b"\n", end)
    assert unframed(reply, "M:", None) == Completed(12, b"out\r\n", b"err")
    assert {unframed(reply[:size], "M:", None) for size in range(len(reply))} == {None}


def test_an_address_names_a_serial_number_or_a_port():
    good = {"adb://": "", "ADB://R5CT/": "R5CT", "adb://b.lab:5555": "b.lab:5555", "adb://[::1]:5": "[::1]:5"}
    assert {address: serial_in(address) for address in good} == good
    for bad in ("a:b", "a:0", "a:70000", ":5555", "a b", "root@a:5555", "/dev/x", "a%0Ab", "板"):
        with pytest.raises(InputError, match="not an adb address"):
            serial_in(f"adb://{bad}")


@pytest.mark.parametrize("port", ["", "tcp:5037", "70000"])
def test_a_server_s_port_that_is_none_is_refused(monkeypatch, port):
    monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", port)
    with pytest.raises(InputError, match="is no port"):
        make_link(Profile(address="adb://"))


@pytest.mark.slow
def test_a_command_gives_its_status_and_both_streams_as_they_are(link, adbd):
    walls = run(link, "grep -e ^Uid: -e ^Seccomp: /proc/$$/status; echo $KSH_VERSION").text.split()
    assert walls[:8] == ["Uid:", *["2000"] * 4, "Seccomp:", "2", "@(#)MIRBSD"]
    assert run(link, r"printf 'a\r\nb\t板'; printf 'no\\c' >&2; exit 7") == Completed(
        7, "a\r\nb\t板".encode(), rb"no\c"
    )
    assert run(link, "kill -9 $$").status == 137
    assert run(link, "if").status != 0
    assert run(link, "cat; [ -t 1 ] || [ -t 2 ] || echo no terminal").text == "no terminal"
    assert run(link, "seq 50000").text.split() == [str(n) for n in range(1, 50001)]
    run(link, f"(sleep 0.1; : >{TMP}/outlived) >/dev/null 2>&1 &")
    wait_until((adbd.tmp / "outlived").exists, 10)


@pytest.mark.slow
def test_a_command_of_any_length_runs_and_is_not_left_on_the_board(link, adbd):
    for size in (*range(3600, 4200, 100), 300_000):
        done = run(link, f"text={quote('x' * size)}; echo ${{#text}}; exit 3")
        assert (done.status, done.text) == (3, str(size))
    assert run(link, f"ls -ld {TMP}/edgectx-* #{'x' * 5000}").text.startswith("drwx------")
    assert os.listdir(adbd.tmp) == ["llama.cpp"]


@pytest.mark.slow
def test_a_secret_arrives_as_input_and_is_not_echoed(link, adbd):
    for padding in ("", "x" * 5000):
        keep = (
            f'IFS= read -r key; print -r -- "$key" >{TMP}/key; cat /proc/[0-9]*/cmdline | grep -c "s3cre[t]"'
        )
        assert run(link, f"{keep} #{padding}", secret=SECRET).stdout == b"0\n"
        assert (adbd.tmp / "key").read_text() == f"{SECRET}\n"
    assert run(link, "echo unread", secret=SECRET).stdout == b"unread\n"


@pytest.mark.slow
def test_a_file_is_appended_to_in_pieces(link, adbd, monkeypatch):
    monkeypatch.setattr(adb_link, "_PIECE_BYTES", 100_000)
    content, counts, name = os.urandom(250_000), [], "it's, 板"
    for part in (b"", content[:200_000], content[200_000:]):
        link.append(io.BytesIO(part), TMP / name, counts.append)
    assert ((adbd.tmp / name).read_bytes(), sum(counts)) == (content, len(content))
    assert (adbd.tmp / name).stat().st_mode & 0o777 == 0o644
    assert sorted(os.listdir(adbd.tmp)) == [name, "llama.cpp"]


@pytest.mark.slow
def test_a_file_that_cannot_be_written_says_why(connect):
    link = connect()
    # The first fills the disk as it is pushed, and the second as it is appended.
    for size, path, words in (
        (3_000_000, "/small/a", "disk is full"),
        (700_000, "/small/b", "disk is full"),
        (1, "/bin/a", "Permission denied"),
    ):
        with pytest.raises(BoardError, match=words) as caught:
            link.append(io.BytesIO(bytes(size)), PurePosixPath(path), lambda _: None)
        assert not isinstance(caught.value, LinkLostError)


@pytest.mark.slow
def test_a_port_of_the_board_is_reached_and_a_closed_one_is_refused(link):
    port = free_port()
    with pytest.raises(ConnectionRefusedError):
        link.open_connection("127.0.0.1", port)
    with pytest.raises(NoTunnelError):
        link.open_connection("npu.lab", port)
    run(link, f"nc -s 127.0.0.1 -p {port} -L cat >/dev/null 2>&1 &")
    wait_until(lambda: listening(port), 10)
    with contextlib.closing(link.open_connection("127.0.0.1", port)) as connection:
        connection.sendall(b"hello")
        assert connection.recv(5) == b"hello"


@pytest.mark.planted("adbd dies during a command, which then seems to have ended well")
@pytest.mark.slow
def test_a_command_that_adbd_dies_under_is_a_lost_link(link, adbd):
    def kill():
        wait_until((adbd.tmp / "begun").exists, 10)
        adbd.order("kill")

    (killer := threading.Thread(target=kill)).start()
    with pytest.raises(LinkLostError, match="no exit status") as caught:
        run(link, f"echo half; : >{TMP}/begun; sleep 9; echo whole")
    assert caught.value.exit_code == 3
    killer.join()
    adbd.order("start")
    link.connect()
    assert run(link, "echo back").text == "back"


@pytest.mark.slow
def test_a_loss_is_noticed_though_the_server_has_reconnected(connect, adbd):
    link = connect()
    adbd.order("kill", "start")
    connect()
    with pytest.raises(LinkLostError, match="disconnected"):
        run(link, ":")
    with pytest.raises(LinkLostError, match="disconnected"):
        link.open_connection("127.0.0.1", ADBD_PORT)


@pytest.mark.slow
def test_a_command_that_never_answers_is_a_lost_link(connect):
    with pytest.raises(LinkLostError, match="no answer"):
        connect().run("sleep 9", timeout_s=0.1)


@pytest.mark.slow
def test_each_state_of_a_device_has_its_remedy(connect, adb_relay):
    def refusal(address, kind=LinkLostError):
        with pytest.raises(kind) as caught:
            connect(address)
        return str(caught.value)

    assert "USB debugging" in refusal("adb://")
    assert "Connection refused.\nCheck that adbd listens" in refusal(f"adb://127.0.0.1:{free_port()}")
    serial = plug_in(ADBD_PORT)
    wait_until(AdbClient().device_list, 10)
    only = connect("adb://")
    assert only.details == connect(f"adb://{serial}").details == {"adb_serial": serial}
    assert f"no device R5CT; it sees {serial}" in refusal("adb://R5CT")
    assert "is offline.\nPlug it in again" in refusal(f"adb://{plug_in(adb_relay('silent').port)}")
    assert "is unauthorized.\nUnlock it" in refusal(adb_relay("unauthorized").address)
    several = refusal("adb://", InputError)
    assert ("more than one device" in several, serial in several, "--address adb://" in several) == (
        True,
    ) * 3
    only.connect()
    assert only.details == {"adb_serial": serial}


@pytest.mark.slow
def test_an_android_that_is_booting_is_waited_for(connect, adbd, monkeypatch):
    adbd.become_android()
    (adbd.root / "booting").touch()
    monkeypatch.setattr(adb_link, "_LOOK", adb_link._LOOK.replace("/proc/uptime", "/uptime"))
    (adbd.root / "uptime").write_text("21.50 30.00\n")
    with pytest.raises(LinkLostError, match="still booting"):
        connect()
    (adbd.root / "uptime").write_text("900.50 30.00\n")
    assert connect().default_workdir == "/data/local/tmp/edgectx"
