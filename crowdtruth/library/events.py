"""Events in news, with their places, times and participants. The types are those of Inel et al. (2014), Table 1."""

from annotations.kinds.definitions import Definition

EVENTS = [
    "purpose",
    "arriving or departing",
    "motion",
    "communication",
    "usage",
    "judgment",
    "leadership",
    "success or failure",
    "sending or receiving",
    "action",
    "attack",
    "political",
]
PLACES = {
    "geographical": ["continent", "country", "region", "city", "state"],
    "area on land": ["valley", "island", "mountain", "beach", "forest", "park"],
    "area on water": ["ocean", "river", "lake", "sea"],
    "road or railroad": ["road", "street", "railroad", "tunnel"],
    "building": ["educational", "government", "residence", "commercial", "industrial", "military", "religious"],
}
PERIODS = [
    "before",
    "during",
    "after",
    "repetitive",
    "timestamp",
    "date",
    "century",
    "year",
    "week",
    "day",
    "part of day",
]
PARTICIPANTS = ["person", "organization", "geographical region", "nation", "object"]

EVENT_EX = Definition(
    medium="text",
    needs=["event"],
    instructions="""\
A program has highlighted a word that may name an **event**: something that happens, has happened or is going to.
Say whether it does so in this sentence, and if so, of which types.

- Nouns can name events too: *the election*, *their arrival*.
- A lasting state is no event: *the river is wide*, *she owns a shop*.
- Tick every type that fits.
""",
    questions=[
        {"name": "is_event", "kind": "choice", "prompt": "Does “{event}” name an event?", "options": ["yes", "no"]},
        {
            "name": "event_type",
            "kind": "choice",
            "prompt": "What type of event is it?",
            "many": True,
            "nonempty": True,
            "options": [*EVENTS, "other"],
            "when": {"question": "is_event", "is": ["yes"]},
        },
    ],
)


def _role(name: str, says: str, types: list[str], advice: str) -> Definition:
    """Whether the sentence fills this role of the event, with which words, and of what type."""
    then = {"nonempty": True, "when": {"question": f"has_{name}", "is": ["yes"]}}
    return Definition(
        medium="text",
        needs=["event"],
        instructions=f"""\
An event is highlighted in a sentence. Does the sentence say **{says.format("it")}**? If so, mark the words that say
it, and tick every type that fits them.

- Only the highlighted event counts, not any other in the sentence.
{advice}
""",
        questions=[
            {
                "name": f"has_{name}",
                "kind": "choice",
                "prompt": f"Does the sentence say {says.format('“{event}”')}?",
                "options": ["yes", "no"],
            },
            {"name": name, "kind": "spans", "prompt": "Mark the words that say so.", **then},
            {
                "name": f"{name}_type",
                "kind": "choice",
                "prompt": f"What type of {name} is it?",
                "many": True,
                "options": [*types, "other"],
                **then,
            },
        ],
    )


LOC_EX = _role(
    "location",
    "where {} happens",
    [f"{group}: {place}" for group, places in PLACES.items() for place in places],
    "- A place need not have a name: *the harbour* is one, just as *Lisbon* is.",
)
TIME_EX = _role(
    "time",
    "when {} happens",
    PERIODS,
    "- Take the whole phrase, with the word that relates it to the event: *before dawn*, *every Friday*.",
)
PART_EX = _role(
    "participant",
    "who or what takes part in {}",
    PARTICIPANTS,
    "- Mark all of them: those who act, and the people or things that it happens to.",
)
