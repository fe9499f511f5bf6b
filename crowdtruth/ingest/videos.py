"""Cuts videos into segments that any browser plays and seeks in, and finds their keyframes."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import av.filter
from PIL import Image

from annotations.errors import BadInput

LONGEST_SEGMENT = 60
LONGEST_VIDEO = 6 * 3600
MOST_PIXELS = 8192 * 4320
SHOWN_SIDE = 1280
MOST_KEYFRAMES = 120
MILLISECOND = Fraction(1, 1000)
# Playlists and scripts are no videos, and could name other files or hosts.
CONTAINERS = {"format_whitelist": "mov,mp4,matroska,webm,ogg,avi,mpeg,mpegts,flv,asf", "protocol_whitelist": "file"}


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        with av.open(str(path), options=CONTAINERS) as container:
            decoder = container.streams.video[0].cctx if container.streams.video else None
            if decoder is None:
                raise BadInput("This file has no picture that can be decoded, so it is not a video.")
            if decoder.width * decoder.height > MOST_PIXELS:
                raise BadInput("This video is larger than 8K.")
            yield container
    except BadInput:
        raise
    except (av.FFmpegError, ValueError) as error:
        raise BadInput("This video is damaged, or is not MP4, MOV, WebM, MKV, Ogg, AVI, MPEG or WMV.") from error


def cuts(path: Path) -> list[tuple[float, float]]:
    """The start and end, in seconds, of equally long segments. The packets are counted, as a header may be wrong."""
    with _opened(path) as container:
        times = [
            (
                (packet.dts if packet.pts is None else packet.pts) * packet.time_base,
                (packet.duration or 0) * packet.time_base,
            )
            for packet in container.demux(video=0)
            if packet.pts is not None or packet.dts is not None
        ]
    first = max(float(min((start for start, _ in times), default=0)), 0)
    seconds = float(max((start + length for start, length in times), default=0)) - first
    if not 0.1 <= seconds <= LONGEST_VIDEO:
        raise BadInput(f"This video lasts {seconds:,.1f} s; it must last from 0.1 s to {LONGEST_VIDEO // 3600} hours.")
    count = math.ceil(round(seconds, 1) / LONGEST_SEGMENT)
    return [(first + seconds * n / count, first + seconds * (n + 1) / count) for n in range(count)]


def write_segment(path: Path, start: float, end: float, target: Path) -> None:
    """As H.264 and AAC in MP4, upright, with a full frame about every second."""
    with _opened(path) as source, av.open(str(target), "w", options={"movflags": "+faststart"}) as out:
        streams = [source.streams.video[0], *(each for each in source.streams.audio[:1] if each.cctx)]
        if start > 2:
            source.seek(int((start - 2) * av.time_base))
        writer = _Writer(out, streams, start)
        running = set(map(type, [av.VideoFrame(), av.AudioFrame()][: len(streams)]))
        for frame in source.decode(*streams):
            if frame.time is not None and frame.time >= end:
                running.discard(type(frame))
                if not running or frame.time > end + 5:
                    break
            elif frame.time is not None and frame.time >= start - 1e-6:
                writer.write(frame)
        writer.finish()


class _Writer:
    def __init__(self, out: Any, streams: list[Any], start: float) -> None:
        self.out, self.start, self.last, self.samples = out, start, -1, 0
        self.pixel = streams[0].sample_aspect_ratio or 1
        rate = min(streams[0].guessed_rate or 25, 60)
        self.video = out.add_stream("libx264", rate, {"preset": "veryfast", "crf": "24", "g": str(math.ceil(rate))})
        self.video.cctx.pix_fmt, self.video.cctx.time_base = "yuv420p", MILLISECOND
        self.audio = out.add_stream("aac", 44100, layout="stereo") if len(streams) > 1 else None
        self.early: list[Any] = []
        """Sound that came before the first picture, whose size the file's header needs."""

    def write(self, frame: Any) -> None:
        if isinstance(frame, av.AudioFrame):
            # Sound keeps its place beside the pictures, also after a gap, but never runs backwards.
            place = max(round(((frame.time or 0) - self.start) * frame.rate), self.samples)
            frame.pts, frame.time_base, self.samples = place, Fraction(1, frame.rate), place + frame.samples
            self.early.append(frame)
        elif (moment := round((frame.time - self.start) / MILLISECOND)) > self.last:
            self._write_picture(frame, moment)
        while self.early and self.last >= 0 and self.audio:
            self.out.mux(self.audio.encode(self.early.pop(0)))

    def _write_picture(self, frame: Any, moment: int) -> None:
        size = (frame.width * self.pixel, frame.height)
        if frame.rotation:
            size = size[::-1] if frame.rotation % 180 else size
            frame = av.VideoFrame.from_image(frame.to_image().rotate(frame.rotation, expand=True))
        if self.last < 0:
            scale = min(1, SHOWN_SIDE / max(size))
            self.video.cctx.width, self.video.cctx.height = (max(2, 2 * round(side * scale / 2)) for side in size)
        frame = frame.reformat(self.video.cctx.width, self.video.cctx.height, "yuv420p")
        frame.pts, frame.time_base, frame.pict_type = moment, MILLISECOND, av.video.frame.PictureType.NONE
        self.out.mux(self.video.encode(frame))
        self.last = moment

    def finish(self) -> None:
        if self.last < 0:
            raise BadInput("This video is damaged: a part of it has no pictures.")
        for stream in filter(None, [self.video, self.audio]):
            self.out.mux(stream.encode())


def keyframes(path: Path, threshold: float) -> Iterator[tuple[float, Image.Image]]:
    """The first frame, and each whose scene-change score, from 0 to 1, is above the threshold; with its second."""
    with _opened(path) as source:
        graph = av.filter.Graph()
        rule = f"lt(selected_n,{MOST_KEYFRAMES})*(eq(n,0)+gt(scene,{threshold:f}))"
        nodes = [graph.add_buffer(source.streams.video[0]), graph.add("select", rule), graph.add("buffersink")]
        graph.link_nodes(*nodes).configure()
        for frame in source.decode(video=0):
            graph.vpush(frame)
            try:
                chosen = graph.vpull()
            except av.BlockingIOError:
                continue
            yield chosen.time or 0, chosen.to_image()
