"""Medical terms, and the relations that a sentence states between them."""

from typing import Any

from annotations.kinds.definitions import Definition

RELATIONS = {
    "treats": "One is used to cure or ease the other: insulin and diabetes.",
    "prevents": "One keeps the other from arising: a vaccine and measles.",
    "diagnoses": "One is a test or drug that detects the other: a biopsy and a tumour.",
    "causes": "One brings the other about: a tick bite and Lyme disease.",
    "location of": "One is the part of the body where the other is found: the liver and hepatitis.",
    "symptom of": "One is what a patient notices of the other: a sore throat and a cold.",
    "manifestation of": "One is what a doctor can observe of the other: a low blood count and anaemia.",
    "contraindicates": "One is a reason not to use the other: a stomach ulcer and aspirin.",
    "associated with": "They often occur together, with no cause stated: obesity and sleep apnoea.",
    "side effect of": "One is an unwanted result of the other, a treatment: drowsiness and antihistamines.",
    "is a": "One is a kind of the other: asthma and lung disease.",
    "part of": "One is a piece of the other: the retina and the eye.",
}
TERMS = ["term1", "term2"]

WHICH_RELATIONS = {
    "name": "relations",
    "kind": "choice",
    "prompt": "How does the sentence relate “{term1}” and “{term2}”?",
    "many": True,
    "nonempty": True,
    "options": [*RELATIONS, "other", "none"],
    "alone": ["none"],
    "hints": RELATIONS
    | {"other": "The sentence relates them in a way that is not listed.", "none": "The sentence does not relate them."},
}
ON_RELATIONS = """\
Two terms are highlighted in a sentence. Tick **every** relation that the sentence states between them.

- Go by this sentence alone. What you know to be true, but the sentence does not say, does not count.
- More than one relation may fit. Where the sentence can be read in two ways, tick both.
- Tick **none** if the terms merely stand in the same sentence, for instance in a list.
"""


def _completion(term: str) -> list[dict[str, Any]]:
    complete = f"{term}_complete"
    return [
        {"name": complete, "kind": "choice", "prompt": f"Is “{{{term}}}” a complete term?", "options": ["yes", "no"]},
        {
            "name": term,
            "kind": "spans",
            "prompt": f"Mark all the words of the term that “{{{term}}}” is part of.",
            "extends": term,
            "nonempty": True,
            "when": {"question": complete, "is": ["no"]},
        },
    ]


def _directions(relation: str) -> list[str]:
    return [f"{{term1}} {relation} {{term2}}", f"{{term2}} {relation} {{term1}}"]


FACT_SPAN = Definition(
    medium="text",
    needs=TERMS,
    instructions="""\
A program has highlighted two medical terms in a sentence, and it often catches only part of one. Say of each whether
it is **complete**. If it is not, mark the words that it lacks.

- In "she has chronic kidney disease", *kidney disease* is incomplete: the term is *chronic kidney disease*.
- Take the words that change what is meant. Leave out words such as *the*, *her* and *some*.
- The words of a term need not stand next to each other.
""",
    questions=[*_completion("term1"), *_completion("term2")],
)

REL_EX = Definition(
    medium="text",
    needs=TERMS,
    instructions=ON_RELATIONS + "- It does not matter here which term comes first.\n",
    questions=[WHICH_RELATIONS],
)

REL_DIR = Definition(
    medium="text",
    needs=[*TERMS, "relation"],
    instructions="""\
Others have found a relation between the two highlighted terms. Choose **which way round** the sentence states it.

- The order of the words is no guide: "fever is caused by flu" says that *flu causes fever*.
- Choose **no relation** if the sentence does not state this relation in either direction.
""",
    questions=[
        {
            "name": "direction",
            "kind": "choice",
            "prompt": "Which of these does the sentence say?",
            "options": [*_directions("{relation}"), "no relation"],
        }
    ],
)

REL_EX_DIR = Definition(
    medium="text",
    needs=TERMS,
    instructions=ON_RELATIONS
    + '- Then choose the direction of each. "Fever is caused by flu" says that *flu causes fever*.\n',
    questions=[
        WHICH_RELATIONS,
        *(
            {
                "name": f"{relation.replace(' ', '_')}_direction",
                "kind": "choice",
                "prompt": f"Which way round is “{relation}” meant?",
                "options": [*_directions(relation), "both ways"],
                "when": {"question": "relations", "is": [relation]},
            }
            for relation in RELATIONS
        ),
    ],
)
