import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotations.models import Unit
from crowdtruth.ingest.tasks import run_step
from crowdtruth.ingest.vocabulary import Vocabulary

STORY = "Dr. Lee arrived on Monday. She left\nat noon.\n\n"
STORY += "It rained; it snowed. We saw cats, dogs, birds and fish.\n\nThe end.\n"
SENTENCES = [
    "Dr. Lee arrived on Monday.",
    "She left at noon.",
    "It rained; it snowed.",
    "We saw cats, dogs, birds and fish.",
    "The end.",
]
ARTICLE = """<html><head><title>Harbour news</title><meta property="article:published_time" content="2020-03-05">
<script>alert(1)</script></head><body><nav><a href="/">Home</a></nav><article>
<p>The harbour opened its new quay on Thursday, after three years of building work. Ships will use it from May.</p>
<p>The harbour master said that the quay doubles the room for ferries, and that &lt;b&gt; more boats are expected.</p>
<img src=x onerror="alert(2)"></article></body></html>"""


def texts(lab, query=""):
    ids = [row["id"] for row in lab.api().get(lab.api_url(f"units/?{query}")).json()["results"]]
    return [unit.content["text"] for unit in Unit.objects.filter(pk__in=ids).order_by("pk")]


def marked(unit):
    return {each["name"]: unit.content["text"][each["start"] : each["end"]] for each in unit.content["highlights"]}


@pytest.mark.parametrize(
    "saved",
    [
        STORY.encode(),
        STORY.replace("\n", "\r\n").encode("utf-8-sig"),
        STORY.encode("utf-16"),
        STORY.replace("\n", "\r").encode(),
    ],
)
def test_text_becomes_paragraphs_with_their_sentences_as_children(lab, step, saved):
    assert step("files", {"story.TXT": saved})["added"] == {"paragraph": 2, "sentence": 5}
    assert sorted(texts(lab, "is_a=sentence")) == sorted(SENTENCES)
    assert Unit.objects.get(name="She left at noon.").parent.content["text"] == " ".join(SENTENCES[:2])


def test_taking_a_file_in_again_adds_nothing(step):
    step("files", {"story.txt": STORY})
    again = step("files", {"copy.txt": STORY})
    assert (again["added"], again["known"]) == ({}, 7)


def test_filters_pick_by_length_lists_and_semicolons(lab, step):
    step("files", {"story.txt": STORY})
    assert texts(lab, "is_a=sentence&min_words=3&has_list=false&has_semicolon=false") == SENTENCES[:2]
    assert texts(lab, "max_words=2") == ["The end."]
    assert (
        "no filter named 'min_word'"
        in lab.api().post(lab.api_url("ingests/events/"), {"filter": "min_word=3"}).json()["detail"]
    )


def test_whole_texts_can_be_split_later(lab, step):
    assert step("files", {"story.txt": STORY}, split="none")["added"] == {"document": 1}
    step("split", split="sentences")
    assert sorted(texts(lab, "is_a=sentence")) == sorted(SENTENCES)


@pytest.mark.parametrize(
    "files",
    [
        {"rows.csv": 'sent_id,sentence,term1,term2,b2\n7,"😀 Café: flu or the FLU, so rest",rest,flu,19\n'},
        {"rows.csv": "Mine\n\nID;Sentence;Term1;Term2;B2\n\n7;😀 Café: flu or the FLU, so rest;rest;flu;19\n"},
        {"rows.jsonl": '\n{"id":7,"text":"😀 Café: flu or the FLU, so rest","term1":"rest","term2":"flu","b2":19}'},
        {"rows.csv": 'id,text,term1,term2,b2\n7,"😀 Cafe\u0301: flu or the FLU, so rest",rest.,flu,19.0\n'},
        {
            "rows.json": '[\n{"id":7,"text":"😀 Café: flu or the FLU, so rest",\n'
            '"term1":"rest","term2":"flu","b1":NaN,"b2":19.0}]'
        },
    ],
)
def test_rows_with_terms_are_highlighted_and_get_the_templates_that_fit(lab, step, files):
    step("files", files)
    unit = Unit.objects.get()
    assert (unit.name, marked(unit)) == ("7", {"term1": "rest", "term2": "FLU"})
    assert unit.content["text"] == "😀 Café: flu or the FLU, so rest"
    page = lab.client().get(lab.url("jobs/new/"))
    assert [each.name for each in page.context["templates"]] == ["FactSpan", "RelEx", "RelExDir"]


def test_bad_rows_and_files_are_named_and_do_not_stop_the_rest(lab, step):
    files = {
        "a.csv": "left,right\nx,y\n",
        "b.jsonl": '{"text": "Fine."}\n{oops\n{"text": "No term here.", "term1": "flu"}\n',
        "c.docx": "x",
        "d.svg": "<svg onload='alert(1)'/>",
        "e.txt": "\n",
    }
    result = step("files", files)
    assert texts(lab) == ["Fine."]
    causes = [
        "a.csv: Which column",
        "b.jsonl, line 2: This is not JSON",
        "line 3: Its term1",
        "c.docx: Files ending",
        "d.svg: SVG",
        "e.txt: It holds no text",
    ]
    assert [cause in problem for cause, problem in zip(causes, result["problems"], strict=True)] == [True] * 6


@pytest.mark.parametrize("fetched", [False, True])
def test_an_article_keeps_its_body_and_date_and_none_of_its_markup(lab, step, service, fetched):
    service.routes["/news"] = ARTICLE
    step("articles", urls=f"{service.url}/news") if fetched else step("files", {"news.html": ARTICLE})
    article = Unit.objects.get(form="article")
    assert (article.name, article.features["date"]) == ("Harbour news", "2020-03-05")
    assert len(texts(lab, "is_a=sentence")) == 3
    assert not {"alert(1)", "Home"} & set(article.content["text"].split())
    assert "<b> more" not in lab.client().get(lab.url(f"units/{article.pk}/")).text


def test_a_vocabulary_counts_terms_and_pairs_them(lab, step):
    step("files", {"notes.txt": "Insulin treats type 2 diabetes, not flu.\nFluid helps.\nFlu is flu."}, split="lines")
    assert step("terms", vocabulary="insulin\ndiabetes\nType 2 Diabetes\nflu", pairs=True)["added"] == {
        "highlighted": 3
    }
    assert texts(lab, "finding=terms&min_finding=3") == ["Insulin treats type 2 diabetes, not flu."]
    first = Unit.objects.filter(form="highlighted").earliest("pk")
    assert (marked(first), first.parent.form) == ({"term1": "Insulin", "term2": "type 2 diabetes"}, "sentence")


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("terms.txt", "Ménière's disease\r\nvertigo\r\n".encode("utf-16")),
        ("terms.txt", "Me\u0301nie\u0300re’s disease\tC01\nvertigo\tC02\n".encode()),
        ("terms.csv", "Ménière's disease\nvertigo\n".encode("cp1252")),
        ("terms.csv", "My list\n\nCode;Term\nC01;Ménière's disease\nC02;Vertigo\n".encode()),
    ],
)
def test_a_vocabulary_can_be_a_file(lab, step, name, saved):
    step("files", {"notes.txt": "Ménière’s disease brings vertigo."})
    lab.api().post(
        lab.api_url("ingests/terms/"), {"file": SimpleUploadedFile(name, saved), "pairs": True}, format="multipart"
    )
    lab.run_tasks()
    assert marked(Unit.objects.get(form="highlighted")) == {"term1": "Ménière’s disease", "term2": "vertigo"}


@pytest.mark.parametrize(
    ("text", "terms", "found"),
    [("阿司匹林治疗头痛。", ["头痛", "阿司匹林"], ["阿司匹林", "头痛"]), ("दवाई और दवा", ["दवा"], ["दवा"])],
)
def test_terms_are_found_in_other_scripts(text, terms, found):
    assert [text[start:end] for start, end in Vocabulary(terms).places(text)] == found


def test_putative_events_are_verbs_and_nominalisations(step, tagger):
    step("files", {"news.txt": "The ship sank after an explosion. The harbour is old."})
    step("events")
    assert [marked(unit)["event"] for unit in Unit.objects.filter(form="highlighted").order_by("pk")] == [
        "sank",
        "explosion",
    ]


def test_a_missing_extra_is_named(lab, step, monkeypatch):
    monkeypatch.setattr("crowdtruth.ingest.store.find_spec", lambda name: None)
    result = step("files", {"film.mp4": b"x", "story.txt": STORY})
    assert "the `video` extra" in result["problems"][0]
    assert result["added"]["sentence"] == 5


def test_a_step_that_runs_again_still_reports_what_it_added(lab, step):
    first = step("files", {"story.txt": STORY})
    ingest = lab.project.ingests.get()
    run_step(ingest.task, ingest.pk)
    assert lab.project.ingests.get().result == first


@pytest.mark.parametrize("odd", ["\u200b", "\x1b[32m"])
def test_one_odd_character_does_not_garble_a_file(lab, step, odd):
    step("files", {"rows.txt": f"unit,worker,answer\nu1,a,yes{odd} \nu2,b,no\n"}, split="lines")
    assert texts(lab) == ["unit,worker,answer", f"u1,a,yes{odd}", "u2,b,no"]
