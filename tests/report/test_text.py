from edgectx.util.cells import printable
from edgectx.util.units import format_wait


def test_an_answer_cannot_drive_the_terminal():
    assert printable("\x1b]0;title\x07a\rb\n板\t") == "\\x1b]0;title\\x07a\\x0db\n板\t"


def test_waits_read_as_people_say_them():
    assert [format_wait(seconds) for seconds in (0.2, 59.6, 90, 80 * 3600 + 70)] == [
        "1 s",
        "1 min",
        "1 min 30 s",
        "80 h 1 min",
    ]
