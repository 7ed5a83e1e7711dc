import io

import av
import numpy as np
import pytest
from PIL import Image

from preflight.features.frames import CORRUPT, MediaDecodeError, read_frames
from preflight.simulation.pictures import draw_ad_image

IMAGE = draw_ad_image("expert", "video", np.random.default_rng(0))
EXIF_ORIENTATION_TAG = 0x0112
VIDEO_SECONDS = 8


def encode_image(image, image_format, **options):
    buffer = io.BytesIO()
    image.save(buffer, image_format, **options)
    return buffer.getvalue()


def encode_rotated_video():
    image, frame_rate, buffer = IMAGE.rotate(90, expand=True), 5, io.BytesIO()
    with av.open(buffer, "w", format="mov") as container:
        stream = container.add_stream("mpeg4", frame_rate, width=image.width, height=image.height)
        stream.set_display_rotation(-90)
        for _ in range(frame_rate * VIDEO_SECONDS):
            container.mux(stream.encode(av.VideoFrame.from_image(image)))
        container.mux(stream.encode())
    return buffer.getvalue()


def encode_rotated_jpeg():
    exif = Image.Exif()
    exif[EXIF_ORIENTATION_TAG] = 6
    return encode_image(IMAGE.rotate(90, expand=True), "JPEG", exif=exif)


ENCODERS_BY_FILE_NAME = {
    "rotated.JPG": encode_rotated_jpeg,
    "cmyk.jpg": lambda: encode_image(IMAGE.convert("CMYK"), "JPEG"),
    "large.webp": lambda: encode_image(IMAGE.resize((1152, 1920)), "WEBP", method=0),
    "animated.gif": lambda: encode_image(
        IMAGE, "GIF", save_all=True, append_images=[IMAGE.rotate(180)]
    ),
    "wrong_suffix.jpg": lambda: encode_image(IMAGE, "PNG"),
    "rotated.mov": encode_rotated_video,
}


@pytest.mark.parametrize("file_name", ENCODERS_BY_FILE_NAME)
def test_read_frames_returns_same_upright_image_for_each_format(tmp_path, file_name):
    (tmp_path / file_name).write_bytes(ENCODERS_BY_FILE_NAME[file_name]())
    frames = read_frames(tmp_path / file_name)
    assert frames.seconds == (VIDEO_SECONDS if file_name.endswith("mov") else None)
    for image in frames.images:
        assert np.abs(np.asarray(image.resize(IMAGE.size), float) - IMAGE).mean() < 5


def test_read_frames_composites_transparency_on_white(tmp_path):
    Image.new("RGBA", (9, 9), (0, 0, 0, 0)).save(tmp_path / "transparent.png")
    [image] = read_frames(tmp_path / "transparent.png").images
    assert image.getpixel((4, 4)) == (255, 255, 255)


@pytest.mark.parametrize("file_name", ["a.png", "a.mp4"])
@pytest.mark.parametrize(
    "content",
    [b"", encode_image(IMAGE, "PNG")[:200], b"ffconcat version 1.0\nfile b.mp4\n"],
    ids=["empty", "truncated", "playlist"],
)
def test_read_frames_rejects_corrupt_file(tmp_path, file_name, content):
    (tmp_path / file_name).write_bytes(content)
    with pytest.raises(MediaDecodeError, match=file_name) as raised:
        read_frames(tmp_path / file_name)
    assert raised.value.code == CORRUPT
