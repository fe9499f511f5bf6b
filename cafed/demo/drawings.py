"""Seeded drawings of meadows, as pictures and as a film."""

import io
import math
import random
from collections.abc import Sequence

from PIL import Image, ImageDraw

SIZE = (800, 600)
PETALS = {"poppy": ("#d7301f", 4), "daisy": ("#ffffff", 11), "cornflower": ("#3b5bdb", 8)}
SKIES = ("#a5d8ff", "#1b2a49", "#ffc078")
Flower = tuple[str, tuple[float, float, float, float]]
"""Its name, and its left, top, right and bottom as fractions of the picture."""


def flowers_of(seed: int, count: int) -> list[Flower]:
    rng, found = random.Random(seed), list[Flower]()
    for place in range(count):
        x, y, size = (place + rng.uniform(0.4, 0.6)) / count, rng.uniform(0.35, 0.7), rng.uniform(0.06, 0.09)
        tall = size * SIZE[0] / SIZE[1]
        found.append((rng.choice(list(PETALS)), (x - size, y - tall, x + size, y + tall)))
    return found


def picture(seed: int, flowers: int, sky: str = SKIES[0]) -> Image.Image:
    rng, image = random.Random(seed), Image.new("RGB", SIZE, sky)
    draw, (width, height) = ImageDraw.Draw(image), SIZE
    for green in ("#8ccf7e", "#5fae57"):
        middle, top = rng.uniform(0, width), rng.uniform(0.4, 0.65) * height
        draw.ellipse((middle - width, top, middle + width, top + 2 * height), green)
    for name, (left, top, right, bottom) in flowers_of(seed, flowers):
        x, y, radius = (left + right) / 2 * width, (top + bottom) / 2 * height, (right - left) / 2 * width
        colour, petals = PETALS[name]
        draw.line((x, y, x + rng.uniform(-20, 20), height), "#2b6e2b", 6)
        for angle in (2 * math.pi * petal / petals for petal in range(petals)):
            reach = radius * min(0.5, 2.2 / petals)
            draw.circle((x + (radius - reach) * math.cos(angle), y + (radius - reach) * math.sin(angle)), reach, colour)
        draw.circle((x, y), radius * (0.25 if petals < 6 else 0.5), "#f2c200")
    return image


def film(scenes: Sequence[tuple[Image.Image, float]], rate: int = 5, size: tuple[int, int] = (320, 240)) -> bytes:
    """An MP4 that shows each picture for so many seconds. It needs the `video` extra."""
    import av

    with av.open(out := io.BytesIO(), "w", "mp4") as container:
        stream = container.add_stream("libx264", rate, {"preset": "ultrafast"})
        stream.cctx.width, stream.cctx.height = size
        for image, seconds in scenes:
            small = image.resize(size)
            for _ in range(round(seconds * rate)):
                container.mux(stream.encode(av.VideoFrame.from_image(small)))
        container.mux(stream.encode())
    return out.getvalue()
