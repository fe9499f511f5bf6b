"""A text, a picture and a video to answer on."""

import io
import uuid

import av
import numpy as np
from django.core.files.base import ContentFile
from PIL import Image, ImageDraw

from annotations.models import Unit

SQUARE = [0.6, 0.25, 0.7, 0.4]
"""Where the picture is red."""


def _unit(lab, medium, content, length=0, file=None):
    fields = {"medium": medium, "content": content, "length": length, "hash": uuid.uuid4().hex, "file": file}
    return Unit.objects.create(project=lab.project, activity=lab.activity, **fields)


def place(text, words):
    return [text.index(words), text.index(words) + len(words)]


def sentence(lab, text, fields=None, **words):
    highlights = [
        dict(zip(["start", "end"], place(text, each), strict=True), name=name) for name, each in words.items()
    ]
    return _unit(lab, "text", {"text": text, "highlights": highlights, "fields": fields or {}}, len(text))


def picture(lab, width=3000, height=2000):
    image, file = Image.new("RGB", (width, height), "#9cb88a"), io.BytesIO()
    ImageDraw.Draw(image).rectangle(tuple(np.multiply(SQUARE, [width, height] * 2)), "#d02020")
    image.save(file, "JPEG")
    content = {"title": "A red square", "width": width, "height": height}
    return _unit(lab, "image", content, file=ContentFile(file.getvalue(), "square.jpg"))


def video(lab, seconds=20):
    """It brightens from black to white."""
    file = io.BytesIO()
    with av.open(file, "w", "mp4") as container:
        stream = container.add_stream("h264", 10, width=64, height=48, pix_fmt="yuv420p")
        for grey in np.linspace(0, 255, seconds * 10):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.full((48, 64, 3), grey, np.uint8), "rgb24")))
        container.mux(stream.encode())
    content = {"title": "Dawn", "description": "It gets light.", "seconds": seconds}
    return _unit(lab, "video", content, seconds * 10, ContentFile(file.getvalue(), "dawn.mp4"))
