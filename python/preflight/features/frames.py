"""Decode an image or a video into a few small, upright RGB frames."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image, ImageOps

if TYPE_CHECKING:
    from av import VideoFrame
    from av.container import InputContainer

IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif")
VIDEO_SUFFIXES = (".mp4", ".mov", ".m4v")
MAX_IMAGE_BYTES = 100 * 2**20
MAX_VIDEO_BYTES = 4 * 2**30
MAX_PIXELS = 80_000_000
# Frames are downscaled to this size as they are decoded, since no consumer needs more.
MAX_FRAME_SIDE = 336
# A video is sampled at these times, and if it is long enough, at these fractions of its duration.
OPENING_SAMPLE_SECONDS = (0.0, 1.0, 2.5)
LATER_SAMPLE_FRACTIONS = (0.4, 0.75)
# Error codes, which `data_gaps` shows.
CORRUPT = "corrupt"
TOO_LARGE = "too large"


class MediaDecodeError(Exception):
    """A media file cannot be used. `code` is `CORRUPT` or `TOO_LARGE`."""

    def __init__(self, file: Path, code: str) -> None:
        super().__init__(f"Media file {file} is {code}.")
        self.code = code


@dataclass(frozen=True)
class Frames:
    """The frames of a file, and its duration if it is a video."""

    images: list[Image.Image]
    seconds: float | None = None


def read_frames(file: Path) -> Frames:
    """Return the frames of the image or video `file`, or raise `MediaDecodeError`."""
    is_video = file.suffix.lower() in VIDEO_SUFFIXES
    if file.stat().st_size > (MAX_VIDEO_BYTES if is_video else MAX_IMAGE_BYTES):
        raise MediaDecodeError(file, TOO_LARGE)
    try:
        return _read_video(file) if is_video else Frames([_read_image(file)])
    # Neither a lack of memory nor a missing decoder is a fault of the file.
    except MediaDecodeError, MemoryError, ImportError:
        raise
    except Image.DecompressionBombError as error:
        raise MediaDecodeError(file, TOO_LARGE) from error
    # Decoders raise many exception types on corrupt input.
    except Exception as error:
        raise MediaDecodeError(file, CORRUPT) from error


def _read_image(file: Path) -> Image.Image:
    with Image.open(file, formats=("JPEG", "PNG", "WEBP", "GIF")) as source:
        if source.width * source.height > MAX_PIXELS:
            raise MediaDecodeError(file, TOO_LARGE)
        source.draft("RGB", (MAX_FRAME_SIDE, MAX_FRAME_SIDE))
        image: Image.Image = source
        if image.mode.startswith("I"):
            # Scale 16-bit grayscale to 8 bits.
            image = image.point(lambda value: value / 257).convert("L")
        if image.mode != "RGB":
            image = image.convert("RGBA" if image.has_transparency_data else "RGB")
        image.thumbnail((MAX_FRAME_SIDE, MAX_FRAME_SIDE))
        image = ImageOps.exif_transpose(image)
    # Feeds display transparent pixels on white.
    background = Image.new("RGBA", image.size, "white")
    return Image.alpha_composite(background, image.convert("RGBA")).convert("RGB")


def _read_video(file: Path) -> Frames:
    import av

    # With an explicit format, a renamed playlist cannot make the decoder open other files.
    with av.open(str(file), format="mov") as container:
        codec = container.streams.video[0].codec_context
        if codec.width * codec.height > MAX_PIXELS:
            raise MediaDecodeError(file, TOO_LARGE)
        seconds = (container.duration or 0) / av.time_base
        images = [_convert_frame(frame) for frame in _sample_frames(container, seconds)]
    if not images:
        raise MediaDecodeError(file, CORRUPT)
    return Frames(images, seconds)


def _sample_frames(container: InputContainer, seconds: float) -> Iterator[VideoFrame]:
    import av

    stream = container.streams.video[0]
    pending_times = list(OPENING_SAMPLE_SECONDS)
    for frame in container.decode(stream):
        if (frame.time or 0) >= pending_times[0]:
            yield frame
            pending_times.pop(0)
            if not pending_times:
                break
    if seconds > 2 * OPENING_SAMPLE_SECONDS[-1]:
        for fraction in LATER_SAMPLE_FRACTIONS:
            # This seeks to the preceding key frame, which decodes without any other frame.
            container.seek(int(fraction * seconds * av.time_base))
            yield next(container.decode(stream))


def _convert_frame(frame: VideoFrame) -> Image.Image:
    """Return `frame` downscaled, with its display rotation applied."""
    downscale = max(max(frame.width, frame.height) / MAX_FRAME_SIDE, 1)
    image: Image.Image = frame.to_image(
        width=round(frame.width / downscale),
        height=round(frame.height / downscale),
        interpolation="AREA",
    )
    return image.rotate(frame.rotation, expand=True)
