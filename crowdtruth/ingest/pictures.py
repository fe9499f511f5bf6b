"""Pictures as units. Workers get a new JPEG that is upright and carries none of the original's metadata."""

import io
import warnings
from functools import cache
from typing import Any

import numpy as np
from django.core.files.base import ContentFile
from PIL import Image, ImageOps

from annotations.errors import BadInput
from crowdtruth.ingest.store import Item, digest

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "TIFF", "BMP", "AVIF")
LARGEST_FILE = 200 * 2**20
MOST_PIXELS = 120_000_000
SHOWN_SIDE = 2400
FACE_SIDE = 640
MAIN_COLOURS = 5
BINS = 8


def read_picture(data: bytes, name: str, **features: Any) -> Item:
    if len(data) > LARGEST_FILE:
        raise BadInput(f"A picture may have at most {LARGEST_FILE // 2**20} MB.")
    too_large = BadInput(f"This picture has more than {MOST_PIXELS // 10**6} million pixels. Make it smaller.")
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            picture = Image.open(io.BytesIO(data), formats=FORMATS)
        original = picture.size
        if picture.width * picture.height > MOST_PIXELS:
            raise too_large
        picture.draft("RGB", (SHOWN_SIDE, SHOWN_SIDE))
        upright = _as_rgb(ImageOps.exif_transpose(picture))
    except Image.DecompressionBombError:
        raise too_large from None
    except BadInput:
        raise
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise BadInput(
            f"This is damaged, or is not a picture in one of these formats: {', '.join(FORMATS)}."
        ) from error
    return picture_item(upright, name, "picture", digest(data), original=original, **features)


def picture_item(picture: Image.Image, name: str, form: str, hash: str, **features: Any) -> Item:
    picture = _within(picture, SHOWN_SIDE)
    picture.info.clear()
    picture.save(saved := io.BytesIO(), "JPEG", quality=90)
    small = _within(picture, FACE_SIDE)
    features |= {"colours": main_colours(small), "histogram": histogram(small), "faces": count_faces(small)}
    content = {"width": picture.width, "height": picture.height}
    return Item("image", form, name, content, 0, features, hash, ContentFile(saved.getvalue(), "shown.jpg"))


def main_colours(picture: Image.Image) -> list[dict[str, Any]]:
    """The largest first, each with its share of the picture."""
    reduced = picture.quantize(MAIN_COLOURS, Image.Quantize.FASTOCTREE).convert("RGB")
    counts: list[Any] = sorted(reduced.getcolors() or [], reverse=True)
    pixels = picture.width * picture.height
    return [{"colour": f"#{bytes(colour).hex()}", "share": round(count / pixels, 3)} for count, colour in counts]


def histogram(picture: Image.Image) -> dict[str, list[float]]:
    counts = np.reshape(picture.histogram(), (3, BINS, -1)).sum(axis=2) / (picture.width * picture.height)
    return dict(zip(("red", "green", "blue"), counts.round(3).tolist(), strict=True))


def count_faces(picture: Image.Image) -> int:
    """Faces seen from the front, at least a twentieth of the picture wide."""
    grey = np.asarray(picture.convert("L"))
    smallest, largest = max(max(grey.shape) // 20, 24), min(grey.shape)
    if largest <= smallest:
        return 0
    sizes = {"min_size": (smallest, smallest), "max_size": (largest, largest)}
    return len(_face_detector().detect_multi_scale(grey, scale_factor=1.2, step_ratio=1.2, **sizes))


@cache
def _face_detector() -> Any:
    from skimage import data, feature

    return feature.Cascade(data.lbp_frontal_face_cascade_filename())


def _within(picture: Image.Image, side: int) -> Image.Image:
    scale = min(side / max(picture.size), 1)
    size = max(round(picture.width * scale), 1), max(round(picture.height * scale), 1)
    return picture.resize(size, reducing_gap=2)


def _as_rgb(picture: Image.Image) -> Image.Image:
    if picture.mode[0] in "IF":  # Deep greys, of any range, which Pillow would clip to white or black.
        levels = np.nan_to_num(np.asarray(picture, np.float32), posinf=0, neginf=0).clip(0)
        picture = Image.fromarray((levels * (255 / (levels.max() or 1))).round().astype(np.uint8))
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return picture.convert("RGB")
