"""Pictures, videos and the descriptions of videos."""

from annotations.kinds.definitions import Definition

COUNTS = [*map(str, range(10)), "10 to 20", "more than 20"]

FLOWER_EX = Definition(
    medium="image",
    needs=[],
    instructions="""\
Draw a box around **each flower** in the picture, and name it if you can. Then count the flowers and their types.

- Fit the box closely to the bloom, without its stem and leaves. Zoom in for small ones.
- Flowers in a pattern, on a dress or on a vase count too.
- A common name will do, such as *tulip*. Leave the name empty rather than guess.
""",
    questions=[
        {"name": "flowers", "kind": "boxes", "prompt": "Draw a box around each flower.", "named": True},
        {"name": "flower_count", "kind": "choice", "prompt": "How many flowers are there?", "options": COUNTS},
        {
            "name": "type_count",
            "kind": "choice",
            "prompt": "How many different types of flower are there?",
            "options": COUNTS[1:],
            "when": {"question": "flower_count", "is": COUNTS[1:]},
        },
    ],
)

DESC_EVENT_EX = Definition(
    medium="text",
    needs=["entity", "entity_type"],
    instructions="""\
This text describes a video. A program has highlighted a name or a concept in it, and guessed what it is.
**Confirm or reject** that guess. Then mark the **events** in the text, and who, where and when they involve.

- Reject the guess if its type is wrong, or if the highlight has too many or too few words.
- An event is something that happens: *opens*, *the flood*, *a parade*.
- Choose **Nothing to mark** where the text does not say.
""",
    questions=[
        {
            "name": "entity_correct",
            "kind": "choice",
            "prompt": "Is “{entity}” rightly marked as: {entity_type}?",
            "options": ["yes", "no"],
        },
        {"name": "events", "kind": "spans", "prompt": "Mark the words that name events."},
        {"name": "participants", "kind": "spans", "prompt": "Mark who or what takes part in them."},
        {"name": "locations", "kind": "spans", "prompt": "Mark where they happen."},
        {"name": "times", "kind": "spans", "prompt": "Mark when they happen."},
    ],
)

VID_EVENT_EX = Definition(
    medium="video",
    needs=[],
    instructions="""\
Watch the video with its sound on, and name the **events** in it: things that happen.

- A **depicted** event is one that you see happen, or hear named.
- An **associated** event is one that what is said or shown brings to mind. A wedding may suggest a honeymoon.
- Use a word or two for each: *ship launch*, *speech*.
- On the timeline, mark the stretches in which a depicted event takes place.
""",
    questions=[
        {"name": "depicted", "kind": "tags", "prompt": "Which events are depicted?"},
        {"name": "moments", "kind": "intervals", "prompt": "When do they take place?"},
        {"name": "associated", "kind": "tags", "prompt": "Which other events do you associate with the video?"},
    ],
)
