import pytest

from edgectx.board.profile import load_profile, shipped_profiles
from edgectx.options import Options
from edgectx.run.request import make_request
from edgectx.util.errors import InputError


@pytest.mark.parametrize("name", ["pi5", "jetson-orin-nano", "rk3588", "android"])
def test_shipped_profiles_load_and_are_marked_untried(name):
    assert name in shipped_profiles()
    assert not load_profile(name, {"address": "ssh://127.0.0.1"})[1].tried_on_hardware


def test_flags_override_the_profile(write_profile):
    board = write_profile(
        'address = "local"\n[runtime]\nthreads = 4\nthreads_batch = 8\ncpus = "4-6,0"\nflash_attn = "off"\n'
        '[limits]\nttft = "30s"\nmemory = "3GiB"\n'
    )
    settings = make_request(
        Options(model="m", board=board, threads=2, max_ttft="none", max_kv="1MiB")
    ).settings
    runtime = settings.runtime
    assert (runtime.threads, runtime.threads_batch, runtime.cpus, runtime.flash_attn) == (
        2,
        None,
        (0, 4, 5, 6),
        False,
    )
    assert settings.limits_set == {"memory": 3 * 2**30, "kv": 2**20}


def test_a_key_s_path_is_taken_from_the_profile_s_folder(write_profile, tmp_path):
    _, loaded = load_profile(str(write_profile('address = "ssh://a"\nidentity = "keys/lab"')), {})
    assert loaded.identity == str(tmp_path / "keys/lab")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('adress = "local"', "adress is not a known key.\nDid you mean address"),
        ('address = "local"\nwork_dir = "/x"', "Did you mean workdir"),
        ('address = "local"\nthreads = 4', "Did you mean runtime.threads"),
        ('address = "local"\n[limits]\ntfft = "3s"', "Did you mean limits.ttft"),
        ('address = "local"\n[limits]\nmemory = "lots"', "limits.memory: 'lots' is not a size"),
        ('address = "local"\n[limits]\nmemory = 512', "limits.memory: 512 is not a size"),
        ('address = "local"\npassword = "x"', "password_env"),
        ("address = local", "not valid TOML.*line 1"),
        ("", "has no address"),
        ('address = "local"\n[hooks]\nbefore = "sleep\xa01"', "hooks.before: it has a no-break space"),
        ('Our lab\naddress = "local"', "line 1.*\n.*A title or a note needs #"),
        ('```toml\naddress = "local"\n```', "line 1.*\n.*A title or a note needs #"),
        ('address = "local";', "line 1.*\n.*no semicolon"),
        ("\naddress = “local”", "line 2.*\n.*curly quotes"),
        ('address\xa0= "local"', "unusual space"),
        ('address = "local"\nallow_ram_workdir = True', "line 2.*\n.*small letters"),
        ('address = "local"\nworkdir =', "Give the key a value"),
        ('address = "local"\naddress = "local"', "only once"),
        ('address = "local"\nAddress = "local"', "address and Address are the same key"),
        (r'identity = "C:\Users\me\lab"', "single quotes"),
        (r'identity = "D:\rack\board"', "identity holds a control character.*\n.*single quotes"),
    ],
)
def test_a_wrong_profile_names_the_key_and_the_way_out(write_profile, text, message):
    with pytest.raises(InputError, match=message):
        load_profile(str(write_profile(text)), {})


PROFILE = """# 实验室里的第三块板子
address = "local"
host_key = "any"
workdir = "/数据/实验室"
[runtime]
cache_type_k = "q8_0"
[limits]
ttft = "30s"
"""


@pytest.mark.parametrize(
    "saved",
    [
        PROFILE.encode("utf-8-sig"),
        PROFILE.replace("\n", "\r\n").encode("utf-16"),
        PROFILE.replace("\n", "  \r\n\r\n").encode("gb18030"),
        PROFILE.upper().encode(),
        PROFILE.replace("cache_type_k", "Cache-Type-K").encode(),
    ],
    ids=["BOM", "UTF-16", "GB18030", "capitals", "hyphens"],
)
def test_a_profile_is_the_same_however_it_was_saved(tmp_path, saved):
    (file := tmp_path / "LAB.TOML").write_bytes(saved)
    assert load_profile(str(file), {})[1].model_dump(exclude_defaults=True) == {
        "address": "local",
        "host_key": "any",
        "workdir": "/数据/实验室",
        "runtime": {"cache_type_k": "q8_0"},
        "limits": {"ttft": 30.0},
    }
