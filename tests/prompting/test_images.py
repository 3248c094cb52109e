"""Image files as cameras and editors save them."""

import io

import numpy as np
import pytest
from PIL import Image as Pillow

from edgectx.prompting import images
from edgectx.prompting.images import load_images, marked, read_image
from edgectx.util.errors import InputError


def scene():
    """Wider than high, dark on the left and light on the right."""
    picture = Pillow.new("RGB", (64, 32), (40, 40, 40))
    picture.paste((200, 200, 200), (32, 0, 64, 32))
    return picture


def pixels(image):
    return np.asarray(Pillow.open(io.BytesIO(image.content)).convert("RGB"), int)


def turned(path):
    exif = Pillow.Exif()
    exif[0x0112] = 6
    scene().rotate(90, expand=True).save(path, "JPEG", exif=exif)


def sixteen_bits(path):
    Pillow.fromarray(np.asarray(scene().convert("L"), np.uint16) * 257).save(path, "PNG")


SAVED = {
    "jpeg": lambda path: scene().save(path, "JPEG"),
    "progressive": lambda path: scene().save(path, "JPEG", progressive=True),
    "cmyk": lambda path: scene().convert("CMYK").save(path, "JPEG"),
    "turned by exif": turned,
    "alpha": lambda path: scene().convert("RGBA").save(path, "PNG"),
    "grey": lambda path: scene().convert("L").save(path, "PNG"),
    "palette": lambda path: scene().quantize().save(path, "PNG"),
    "16 bits": sixteen_bits,
    "webp": lambda path: scene().save(path, "WEBP"),
    "bmp": lambda path: scene().save(path, "BMP"),
    "tiff": lambda path: scene().save(path, "TIFF"),
}


@pytest.mark.parametrize("how", SAVED)
def test_every_form_gives_the_same_upright_picture(tmp_path, how):
    SAVED[how](path := tmp_path / "IMG 0001.JPG")
    image = read_image(path)
    assert (image.width, image.height) == (64, 32)
    assert Pillow.open(io.BytesIO(image.content)).format in ("JPEG", "PNG")
    assert np.abs(pixels(image) - np.asarray(scene())).mean() < 3


def test_a_plain_jpeg_is_sent_as_the_camera_saved_it(tmp_path):
    scene().save(path := tmp_path / "frame.jpg")
    assert read_image(path).content == path.read_bytes()


def test_what_is_transparent_is_white(tmp_path):
    Pillow.new("RGBA", (16, 16), (0, 0, 0, 0)).save(path := tmp_path / "clear.png")
    assert pixels(read_image(path)).min() == 255


@pytest.mark.parametrize("content", [b"", b"some text", b"\x89PNG\r\n\x1a\n", "cut"])
def test_what_is_no_whole_image_is_refused(tmp_path, content):
    whole = images.draw_frame(640, 480).content
    (path := tmp_path / "frame.jpg").write_bytes(whole[: len(whole) // 2] if content == "cut" else content)
    with pytest.raises(InputError, match="is no image, or is damaged"):
        read_image(path)


@pytest.mark.parametrize("side", [9000, 20000])
def test_an_image_past_the_limit_is_refused_from_its_header(tmp_path, side):
    (path := tmp_path / "huge.ppm").write_bytes(f"P6 {side} {side} 255\n".encode())
    with pytest.raises(InputError, match=r"9000x9000|64 megapixels"):
        read_image(path)


@pytest.mark.parametrize("spec", ["0x0", "99999x99999", "missing.jpg", "."])
def test_a_wrong_size_or_name_is_refused(spec):
    with pytest.raises(InputError, match="image"):
        load_images([spec])


def test_a_repeated_frame_is_another_to_a_cache_and_the_same_to_the_eye():
    first, second = load_images(["640x480", "640 × 480"])
    assert (pixels(first) != pixels(second)).any()
    assert np.abs(pixels(first) - pixels(second)).mean() < 2
    assert marked(first, "1").sha256 != marked(first, "2").sha256
