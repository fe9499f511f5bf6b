"""Every step with its settings. To add one, write its function and its serializer, and name both in `STEPS`."""

from typing import Any, NamedTuple

from rest_framework import serializers

from annotations.api.base import Ids
from annotations.api.planning import UnitSelection
from annotations.api.uploads import FilesSerializer
from crowdtruth.ingest import recognition
from crowdtruth.ingest.footage import SCENE_CHANGE
from crowdtruth.ingest.passages import SPLITS
from crowdtruth.ingest.web import OPEN_IMAGES

LINES = {"base_template": "textarea.html"}


def most(default: int) -> serializers.IntegerField:
    return serializers.IntegerField(label="At most", min_value=1, max_value=50_000, default=default)


def optional(label: str, help_text: str = "") -> serializers.CharField:
    return serializers.CharField(label=label, help_text=help_text, max_length=200, allow_blank=True, default="")


class Splitting(serializers.Serializer):
    split = serializers.ChoiceField(list(SPLITS.items()), label="Split text", default="sentences")
    language = serializers.RegexField(r"^[a-z]{2,3}$", default="en", help_text="A code such as en, nl or ar.")


class Scenes(serializers.Serializer):
    scene_change = serializers.FloatField(
        min_value=0.01, max_value=1, default=SCENE_CHANGE, help_text="From 0 to 1. A lower one gives more keyframes."
    )


class Files(Splitting, Scenes, FilesSerializer):
    column = optional("Text column", "Needed only if it is not called text, sentence, body or content.")


class Articles(Splitting):
    urls = serializers.CharField(label="Addresses", style=LINES, help_text="One a line.")

    def validate_urls(self, text: str) -> list[str]:
        return serializers.ListField(child=serializers.URLField(), max_length=10_000).run_validation(text.split())


class Iiif(serializers.Serializer):
    url = serializers.URLField(label="Address", help_text="Of a manifest, a collection or an image's info.json.")
    most = most(100)


class Rijksmuseum(serializers.Serializer):
    description = optional("Words in the description")
    title = optional("Words in the title")
    creator = optional("Creator")
    type = optional("Type of object", "Such as painting or print.")
    most = most(50)


class Oai(Scenes):
    url = serializers.URLField(label="Repository", default=OPEN_IMAGES)
    prefix = serializers.CharField(label="Metadata format", max_length=50, default="oai_oi", help_text="Or oai_dc.")
    collection = optional("Set")
    words = optional("Words", "Only records that hold them.")
    most = most(10)


class Selected(serializers.Serializer):
    filter = UnitSelection()


class SplitTexts(Splitting, Selected):
    pass


class Terms(Selected):
    vocabulary = serializers.CharField(style=LINES, allow_blank=True, default="", help_text="One term a line.")
    file = serializers.FileField(
        label="Or a file of terms", required=False, help_text="One term a line, or a table with a column named term."
    )
    pairs = serializers.BooleanField(label="Make a unit for each pair of terms, for FactSpan and RelEx", default=True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not (attrs["vocabulary"] or "file" in attrs):
            raise serializers.ValidationError({"vocabulary": "Type some terms, or choose a file of them."})
        return attrs


class Keyframes(Scenes, Selected):
    pass


class Objects(Selected):
    confidence = serializers.FloatField(label="Least confidence", min_value=0.05, max_value=1, default=0.8)


class Examples(Selected):
    name = serializers.CharField(label="What to look for", max_length=50, help_text="Such as flowers.")
    yes = Ids(default=list, max_length=2000)
    no = Ids(default=list, max_length=2000)

    def validate_yes(self, ids: list[int]) -> list[int]:
        pictures = self.context["member"].project.units.filter(medium="image", pk__in=ids)
        for unknown in set(ids) - set(pictures.values_list("pk", flat=True)):
            raise serializers.ValidationError(f"Invalid pk {unknown}: it is no picture of this project.")
        return ids

    validate_no = validate_yes

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if set(attrs["yes"]) & set(attrs["no"]):
            raise serializers.ValidationError("A picture is ticked as both yes and no.")
        recognition.check_examples(len(set(attrs["yes"])), len(set(attrs["no"])))
        return attrs


class Step(NamedTuple):
    title: str
    settings: type[serializers.Serializer]
    function: str
    """In this package; it is called with a `Store` and the settings."""
    medium: str = ""
    """Of the units that it works on. Empty if it brings in new ones."""
    about: str = ""


STEPS = {
    "files": Step("Take in files", Files, "tasks.add_upload"),
    "articles": Step("Fetch articles", Articles, "web.add_articles", about="The body and date of web pages."),
    "iiif": Step("Fetch IIIF images", Iiif, "web.add_iiif", about="From a library, a museum or an archive."),
    "rijksmuseum": Step(
        "Search the Rijksmuseum", Rijksmuseum, "web.add_rijksmuseum", about="Works that have a picture."
    ),
    "oai": Step("Harvest videos", Oai, "web.add_oai", about="By OAI-PMH, from Open Images or elsewhere."),
    "split": Step("Split texts", SplitTexts, "preprocessing.split_texts", "text", "Into paragraphs or sentences."),
    "terms": Step(
        "Match a vocabulary",
        Terms,
        "preprocessing.match_terms",
        "text",
        "Finds your own terms in the texts, so that you can filter by them.",
    ),
    "events": Step(
        "Find putative events",
        Selected,
        "preprocessing.find_events",
        "text",
        "Verbs and nominalisations, in English, for EventEx.",
    ),
    "entities": Step(
        "Find named entities",
        Selected,
        "preprocessing.find_entities",
        "text",
        "People, places, times and main concepts, in English, for DescEventEx.",
    ),
    "objects": Step(
        "Detect objects",
        Objects,
        "preprocessing.find_objects",
        "image",
        "Everyday things, animals and people, by a pretrained model.",
    ),
    "classifier": Step(
        "Train a classifier",
        Examples,
        "preprocessing.classify",
        "image",
        "Tick a few pictures that show it and a few that do not. It then scores all the others.",
    ),
    "keyframes": Step("Find keyframes", Keyframes, "preprocessing.find_keyframes", "video", "Where the scene changes."),
}
