import re

import pytest

from edgectx.util.errors import InputError
from edgectx.util.textfile import read_text, write_file

ENGLISH = "The café’s “naïve” owner paid £5 — twice.\nThen she left.\n"
CHINESE = "话说天下大势，分久必合。\n合久必分 in 220 AD。\n"
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [(ENGLISH, e) for e in [*UNICODE, "cp1252"]] + [(CHINESE, e) for e in [*UNICODE, "gb18030"]],
)
def test_text_is_the_same_however_it_was_saved(tmp_path, text, encoding, line_end):
    (tmp_path / "text").write_bytes(text.replace("\n", line_end).encode(encoding))
    assert read_text(tmp_path / "text") == text


def test_damaged_utf8_names_its_line_and_is_not_read_as_another_encoding(tmp_path):
    (tmp_path / "text").write_bytes(CHINESE.encode() + "好".encode()[:2] + b"\n")
    with pytest.raises(InputError, match="line 3"):
        read_text(tmp_path / "text")


@pytest.mark.parametrize("content", [b"%PDF-1.7 text", b"PK\x03\x04docx", b"GGUF\x03\0\0\0\0\0\0\0"])
def test_other_kinds_of_file_are_refused(tmp_path, content):
    (tmp_path / "text").write_bytes(content)
    with pytest.raises(InputError, match="not a text file"):
        read_text(tmp_path / "text")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_unmarked_utf16_is_not_misled_by_the_nul_in_a_common_character(tmp_path, encoding):
    (tmp_path / "text").write_bytes((text := "一人一马，一生一世一双人。\n").encode(encoding))
    assert read_text(tmp_path / "text") == text


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
def test_a_stray_nul_is_named_and_not_taken_for_utf16(tmp_path, encoding):
    raw = (CHINESE * 3 + "\0").encode(encoding)
    (tmp_path / "text").write_bytes(raw + b" " * (len(raw) % 2))
    with pytest.raises(InputError, match="line 7 holds the control character 0x00"):
        read_text(tmp_path / "text")


def test_an_lfs_pointer_is_not_taken_for_the_text(tmp_path):
    (tmp_path / "text").write_text("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n")
    with pytest.raises(InputError, match="Git LFS pointer"):
        read_text(tmp_path / "text")


@pytest.mark.parametrize("value", ["45°", "Lüfter für Geräte", "“off”"])
def test_a_short_sheet_from_windows_is_read_as_typed(tmp_path, value):
    (tmp_path / "text").write_bytes((text := f"question,keywords\nWhich angle?,{value}\n").encode("cp1252"))
    assert read_text(tmp_path / "text") == text


@pytest.mark.parametrize(("value", "shown"), [("85\xa0°F", r"\xa0°F"), ("±¼", "±¼")])
def test_two_readings_that_are_rated_alike_are_both_shown(tmp_path, value, shown):
    (tmp_path / "text").write_bytes(f"question,keywords\nHow far may it drift?,{value}\n".encode("cp1252"))
    with pytest.raises(InputError, match=r"ambiguous\. Line 2 has .* in GB18030") as error:
        read_text(tmp_path / "text")
    assert re.search(f"'{re.escape(shown)}.*' in Windows-1252", str(error.value))
    assert "Save it as UTF-8" in str(error.value)


@pytest.mark.parametrize("text", ["", "±½ ©®¶§ {}[]\x1b[0m", "[[1,2],[3,4]];;", "# coding: cp1252\né"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_read_however_little_it_resembles_prose(tmp_path, text, encoding):
    (tmp_path / "text").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "text") == text


def test_a_file_that_is_written_again_keeps_its_mode_and_its_links(tmp_path):
    (path := tmp_path / "folder" / "file").parent.mkdir()
    path.touch()
    path.chmod(0o660)
    (link := path.with_name("link")).symlink_to(path)
    write_file(link, b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o660)
    assert sorted(path.parent.iterdir()) == [path, link]
