"""Draw simulated ad images: flat shapes whose hue and subject depend on the ad's theme."""

import colorsys

import numpy as np
from PIL import Image, ImageDraw

Color = str | tuple[int, ...]
Point = tuple[float, float]

# Width and height in pixels, by ad format
_IMAGE_SIZES = {"image": (256, 256), "carousel": (256, 256), "video": (192, 320)}
_THEME_HUES = {
    "discount": 0.0,
    "expert": 0.55,
    "testimonial": 0.12,
    "educational": 0.35,
    "emotional": 0.9,
    "product focus": 0.7,
}
_SATURATION = 0.6
_BACKGROUND_CIRCLE_COUNT = 3
_SKIN_COLOR = (222, 170, 130)


def draw_ad_image(theme: str, ad_format: str, rng: np.random.Generator) -> Image.Image:
    """Return a random image for an ad with `theme`, in the dimensions of `ad_format`."""

    def sample_color(lightness: float, hue_offset: float = 0.0) -> Color:
        hue = (_THEME_HUES[theme] + hue_offset + rng.normal(0, 0.04)) % 1
        channels = colorsys.hls_to_rgb(hue, lightness, _SATURATION)
        return tuple(round(255 * channel) for channel in channels)

    image = Image.new("RGB", _IMAGE_SIZES[ad_format], sample_color(rng.uniform(0.3, 0.92)))
    canvas = ImageDraw.Draw(image)
    size = rng.uniform(38, 62)
    center = tuple(np.array(image.size) * rng.uniform(0.35, 0.65, 2))
    for _ in range(_BACKGROUND_CIRCLE_COUNT):
        circle_center = tuple(np.array(image.size) * rng.random(2))
        canvas.circle(circle_center, rng.uniform(15, 60), sample_color(0.75, hue_offset=0.1))
    foreground = sample_color(0.2, hue_offset=0.5)
    match theme:
        case "expert":
            _draw_person(canvas, center, size, "white")
        case "testimonial" | "emotional":
            _draw_person(canvas, center, size, foreground)
        case "discount":
            _draw_discount_badge(canvas, center, size, foreground)
        case "educational":
            _draw_text_lines(canvas, center, size, foreground)
        case _:
            _draw_bottle(canvas, center, size, foreground)
    return image


def _draw_person(canvas: ImageDraw.ImageDraw, center: Point, size: float, color: Color) -> None:
    x, y = center
    torso_box = (x - 1.3 * size, y + 0.6 * size, x + 1.3 * size, y + 3.4 * size)
    canvas.pieslice(torso_box, start=180, end=360, fill=color)
    canvas.circle(center, 0.75 * size, _SKIN_COLOR)
    for eye_x in (x - size / 4, x + size / 4):
        canvas.circle((eye_x, y - size / 8), size / 14, "black")
    mouth_box = (x - size / 3, y - size / 8, x + size / 3, y + size / 2.4)
    canvas.arc(mouth_box, start=20, end=160, fill="black", width=3)


def _draw_discount_badge(
    canvas: ImageDraw.ImageDraw, center: Point, size: float, color: Color
) -> None:
    canvas.regular_polygon((*center, 1.3 * size), n_sides=9, fill="gold")
    canvas.text(center, "%", color, anchor="mm", font_size=1.4 * size)


def _draw_text_lines(canvas: ImageDraw.ImageDraw, center: Point, size: float, color: Color) -> None:
    x, y = center
    for top in (y - size / 1.5, y, y + size / 1.5):
        canvas.rounded_rectangle((x - size, top, x + size, top + 14), radius=7, fill=color)


def _draw_bottle(canvas: ImageDraw.ImageDraw, center: Point, size: float, color: Color) -> None:
    x, y = center
    body_box = (x - size / 2, y - size, x + size / 2, y + 1.3 * size)
    canvas.rounded_rectangle(body_box, radius=14, fill="white")
    cap_box = (x - size / 5, y - 1.4 * size, x + size / 5, y - size)
    canvas.rectangle(cap_box, fill=color)
