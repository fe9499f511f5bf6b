"""The plain name and the meaning of each score, for pages, exports and the API."""

from typing import NamedTuple


class Term(NamedTuple):
    name: str
    meaning: str


SCORES = {
    "benchmarks": Term("Benchmarks", "How many benchmarks with gold the scores rest on."),
    "trust": Term("Trust", "What the policy acts on: the combined score on benchmarks, recent ones counting most."),
    "online": Term("Online score", "The paper's running score, which leans on the first benchmark."),
    "hamming": Term("Hamming", "The share of minutes or options on which the answer agrees with gold."),
    "activity": Term("Activity", "Of all that the answer or gold marks, the share that both mark."),
    "precision": Term("Precision", "Of what the worker marked, the share that gold marks too."),
    "recall": Term("Recall", "Of what gold marks, the share that the worker marked too."),
    "f1": Term("F1", "Precision and recall in one number."),
    "wave": Term("WAVE", "The worker's share of the credit for being right where others were wrong. Sums to 1."),
    "weight": Term("Expertise", "The paper's expertise weight. Sums to 1."),
    "vote_weight": Term("Vote weight", "The corrected weight that the vote uses. Sums to 1."),
    "combined": Term("Combined", "F1, Hamming and activity multiplied, each raised to the policy's exponent."),
    "disagreement": Term("Disagreement", "How far their answers lie from the crowd's on the same units: 0 is alike."),
    "likeness": Term("Likeness", "The share of their answers that the expert classifier took for an expert's."),
    "overlap": Term("Agreement", "How much two workers' answers overlap, on average: 1 is full agreement."),
    "confidence": Term("Confidence", "The expected overlap with the true answer; of a vote, its share."),
    "alpha": Term("Krippendorff's α", "Agreement beyond chance: 1 is perfect, 0 is chance."),
}
