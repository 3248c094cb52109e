"""What is made of logcat's and dumpsys's words."""

from types import SimpleNamespace

import pytest

from edgectx.board.android import with_evidence
from edgectx.engines.deaths import explain

LOG = """--------- beginning of main
         1767180000.702   106   106 I lowmemorykiller: Kill 'com.a.mail' (3579), uid 10071, oom_score_adj 905
         1767180050.013   106   106 E lowmemorykiller: Error writing /proc/3579/oom_score_adj; errno=22
"""


def saying(text):
    return SimpleNamespace(run=lambda _: SimpleNamespace(text=text))


@pytest.mark.parametrize(
    ("signal", "said", "death"),
    [
        ("SIGKILL", f"{LOG}1767180020", "oom"),
        ("SIGKILL", f"{LOG}1767180060", "killed"),
        ("SIGTERM", f"{LOG}1767180020", "killed"),
        ("SIGKILL", LOG, "killed"),
        ("SIGKILL", "1767180020", "killed"),
    ],
)
def test_only_a_kill_during_the_step_is_evidence_of_oom(signal, said, death):
    died = explain({"how": "signal", "signal": signal}, "load", "slate", "")
    assert with_evidence(saying(said), died, took_s=30)["death"] == death


@pytest.mark.parametrize(
    ("said", "before", "after"),
    [
        ("Thermal Status: 1\nCached temperatures:", False, True),
        ("Thermal Status: 0", None, None),
        ("Thermal Status: 0", True, True),
        ("Can't find service: thermalservice", None, None),
    ],
)
def test_the_thermal_status_can_show_throttling_but_not_rule_it_out(said, before, after):
    assert with_evidence(saying(said), {"conditions": {"throttled": before}}, 1) == {
        "conditions": {"throttled": after}
    }
