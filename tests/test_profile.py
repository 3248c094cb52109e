import pytest

from edgectx.errors import InputError
from edgectx.options import Options
from edgectx.profile import load_profile, shipped_profiles
from edgectx.run.request import make_request


@pytest.fixture
def profile(tmp_path):
    def write(text):
        (tmp_path / "lab.toml").write_text(text)
        return str(tmp_path / "lab.toml")

    return write


@pytest.mark.parametrize("name", ["pi5", "jetson-orin-nano", "rk3588"])
def test_shipped_profiles_load_and_are_marked_untried(name):
    assert name in shipped_profiles()
    assert not load_profile(name, {"address": "ssh://127.0.0.1"})[1].tried_on_hardware


def test_flags_override_the_profile(profile):
    board = profile(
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
    assert settings.limits.model_dump(exclude_none=True) == {"memory": 3 * 2**30, "kv": 2**20}


def test_a_key_s_path_is_taken_from_the_profile_s_folder(profile, tmp_path):
    _, loaded = load_profile(profile('address = "ssh://a"\nidentity = "keys/lab"'), {})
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
    ],
)
def test_a_wrong_profile_names_the_key_and_the_way_out(profile, text, message):
    with pytest.raises(InputError, match=message):
        load_profile(profile(text), {})
