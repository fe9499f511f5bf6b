import io

import av
import numpy as np
import pytest
from PIL import Image

from annotations.models import Unit
from cafed.demo.drawings import film
from crowdtruth.ingest.footage import spoken

SUBTITLES = (
    "1\n00:00:01,000 --> 00:00:03,000\n<i>The ferry</i> leaves\n\n2\n00:00:03,000 --> 00:00:05,000\nfor London.\n"
)


def scenes(*parts, rate=2):
    return film([(Image.new("RGB", (64, 48), colour), seconds) for colour, seconds in parts], rate, (64, 48))


def of(form):
    return list(Unit.objects.filter(form=form).order_by("pk"))


def phone_video():
    """Three seconds of WebM with sound and an odd width."""
    with av.open(out := io.BytesIO(), "w", "webm") as container:
        video, audio = container.add_stream("libvpx", 5), container.add_stream("libopus", 48000, layout="mono")
        video.cctx.width, video.cctx.height = 65, 48
        tone = av.AudioFrame.from_ndarray(np.sin(np.arange(3 * 48000, dtype="f4") / 20)[None], "flt", "mono")
        tone.sample_rate, tone.pts = 48000, 0
        container.mux(audio.encode(tone))
        for _ in range(15):
            container.mux(video.encode(av.VideoFrame.from_image(Image.new("RGB", (65, 48), "red"))))
        container.mux([*video.encode(), *audio.encode()])
    return out.getvalue()


def test_a_video_becomes_segments_of_up_to_a_minute_with_keyframes_at_scene_changes(lab, step):
    files = {"clips/ferry.mp4": scenes(("black", 10), ("white", 40), ("black", 20)), "clips/ferry.srt": SUBTITLES}
    step("files", files)
    [video], segments = of("video"), of("segment")
    assert [(each.length, each.features["start"], each.parent) for each in segments] == [
        (350, 0, video),
        (350, 35, video),
    ]
    assert [(each.parent, each.features["second"]) for each in of("keyframe")] == [(segments[0], 0), (segments[0], 10)]
    assert not any("ferry" in str(each.content) for each in [*segments, *of("keyframe")])
    assert of("transcript")[0].content["text"] == "The ferry leaves for London."
    with av.open(segments[1].file.path) as played:
        shades = {frame.time: frame.to_image().getpixel((5, 5))[0] > 128 for frame in played.decode(video=0)}
    assert (shades[0], shades[14.5], shades[15], max(shades)) == (True, True, False, 34.5)

    part = lab.api().get(lab.api_url(f"media/{segments[0].hash}/"), headers={"Range": "bytes=4-7"})
    assert (part.status_code, part["Content-Type"], part.getvalue()) == (206, "video/mp4", b"ftyp")
    assert step("files", files)["added"] == {}
    assert lab.client().get(lab.url("jobs/new/?medium=video")).context["sorts"][0]["count"] == 2


def test_a_lower_threshold_finds_more_keyframes(step):
    step("files", {"dusk.mp4": scenes(("#202020", 2), ("#404040", 2))})
    assert len(of("keyframe")) == 1
    assert step("keyframes", scene_change=0.1)["added"] == {"keyframe": 1}


def test_sound_is_kept_and_a_broken_video_does_not_stop_the_rest(step):
    playlist = "#EXTM3U\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n"
    result = step(
        "files", {"a-cut.mp4": scenes(("red", 3))[:500], "b-list.mp4": playlist, "c-phone.webm": phone_video()}
    )
    assert [problem.split(":")[0] for problem in result["problems"]] == ["a-cut.mp4", "b-list.mp4"]
    with av.open(of("segment")[0].file.path) as played:
        assert [stream.cctx.name for stream in played.streams] == ["h264", "aac"]
        assert sum(frame.samples for frame in played.decode(audio=0)) / 44100 == pytest.approx(3, abs=0.1)


def test_oai_records_are_harvested_across_pages_with_entities_from_their_description(step, service, tagger):
    def record(title, medium):
        return f"""<record><metadata><oi:oi xmlns:oi="http://www.openbeelden.nl/oai/">
          <oi:title xml:lang="nl">Titel</oi:title><oi:title xml:lang="en">{title}</oi:title>
          <oi:abstract xml:lang="en">A ferry goes from Rotterdam to London. The ferry carries cars.</oi:abstract>
          <oi:medium format="thumbnail">/still.png</oi:medium><oi:medium format="sd">{medium}</oi:medium>
        </oi:oi></metadata></record>"""

    def repository(request):
        first = f'<record><header status="deleted"/></record>{record("Lost", "/lost.mp4")}'
        first += "<resumptionToken>a&amp;b</resumptionToken>"
        later = request.query == {"verb": "ListRecords", "resumptionToken": "a&b"}
        body = f"{record('Ferry', '/ferry.mp4')}<resumptionToken/>" if later else first
        return f'<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords>{body}</ListRecords></OAI-PMH>'

    service.routes |= {"/oai": repository, "/ferry.mp4": scenes(("blue", 2))}
    assert "answered 404" in step("oai", url=f"{service.url}/oai", collection="news")["problems"][0]
    assert service.requests[0].query == {"verb": "ListRecords", "metadataPrefix": "oai_oi", "set": "news"}
    assert of("description")[0].parent.name == "Ferry"
    found = {unit.name.split(":")[0]: unit.content["fields"]["entity_type"] for unit in of("highlighted")}
    assert found == {"Rotterdam": "place", "London": "place", "ferry": "concept", "cars": "concept"}


def test_a_transcript_has_what_is_said_and_nothing_else():
    subtitles = "WEBVTT\n\nNOTE by\nthe editor\n\nintro\n00:01.000 --> 00:02.000\n<v Ann>It was\n1945\n\n"
    subtitles += "2\n00:02.000 --> 00:03.000\nNOTE the salt &amp; rain"
    assert spoken(subtitles.splitlines()) == "It was 1945 NOTE the salt & rain"


def test_sound_that_starts_late_at_a_low_rate_stays_in_step(step):
    with av.open(out := io.BytesIO(), "w", "matroska") as container:
        video = container.add_stream("h264", 2, width=64, height=48)
        audio = container.add_stream("pcm_s16le", 8000, layout="mono")
        for second in range(8):
            for _ in range(2):
                container.mux(video.encode(av.VideoFrame.from_image(Image.new("RGB", (64, 48)))))
            tone = av.AudioFrame.from_ndarray(np.sin(np.arange(8000, dtype="f4"))[None] * (second == 5), "flt", "mono")
            tone.sample_rate, tone.pts = 8000, 8000 * second
            container.mux(audio.encode(tone) if second >= 3 else [])
        container.mux([*video.encode(), *audio.encode()])
    assert step("files", {"late.mkv": out.getvalue()})["problems"] == []
    with av.open(of("segment")[0].file.path) as played:
        loud = [frame.time for frame in played.decode(audio=0) if frame.to_ndarray().max() > 0.2]
    assert (loud[0], loud[-1]) == pytest.approx((5, 6), abs=0.1)
