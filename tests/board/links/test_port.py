import errno
import termios

import pytest
import serial

from edgectx.board.links.serial.port import Port
from edgectx.util.errors import InputError, LinkLostError, PortBusyError


@pytest.mark.parametrize(
    ("address", "name"),
    [
        ("serial://COM3?baud=9600", "COM3"),
        ("serial:///com12", "com12"),
        ("serial:///dev/cu.usb%20serial", "/dev/cu.usb serial"),
        ("socket://[::1]:7001/", "socket://[::1]:7001"),
    ],
)
def test_each_system_s_ports_are_named_as_pyserial_wants(address, name):
    assert Port(address).name == name


@pytest.mark.parametrize("address", ["serial://", "rfc2217://lab", "socket://lab:70000", "serial://loop://"])
def test_an_address_with_no_port_is_wrong_input_and_not_waited_for(address):
    with pytest.raises(InputError, match="names no port"):
        Port(address)


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        (
            serial.SerialException("could not open port 'COM3': PermissionError(13, '拒绝访问。', None, 5)"),
            PortBusyError,
        ),
        (serial.SerialException(errno.EBUSY, "could not open port"), PortBusyError),
        (termios.error(errno.EIO, "Input/output error"), LinkLostError),
        (NotImplementedError("non-standard baudrates are not supported on this platform"), InputError),
    ],
)
def test_what_pyserial_raises_on_other_systems_is_explained(monkeypatch, tmp_path, fault, kind):
    def fail(_port):
        raise fault

    monkeypatch.setattr(serial.Serial, "open", fail)
    with pytest.raises(kind) as raised:
        Port(f"serial://{tmp_path}/port").open()
    assert type(raised.value) is kind
