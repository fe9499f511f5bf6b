"""The plain name and the meaning of each metric, for pages and the API."""

from scoring.glossary import SCORES, Term

METRICS = {
    "judgments": Term("Judgments", "How many judgments the scores rest on."),
    "uqs": Term("Unit quality", "UQS: how alike the answers on a unit are, with better workers counting more."),
    "clarity": Term(
        "Unit clarity",
        "How far one label stands out among the votes. For marked stretches, how much two answers overlap.",
    ),
    "wqs": Term("Worker quality", "WQS: the product of the next two scores."),
    "wwa": Term("With workers", "WWA: agreement with each other worker, weighted by their quality and the unit's."),
    "wua": Term("With units", "WUA: agreement with the weighted sum of the other answers on the same units."),
    "worker_unit_disagreement": Term(
        "Worker-unit disagreement", "The mean cosine distance between the worker's answer and all the others on a unit."
    ),
    "worker_worker_disagreement": Term(
        "Worker-worker disagreement", "1 minus the mean of Cohen's κ with each other worker. 1 is chance."
    ),
    "annotations_per_unit": Term("Labels per unit", "The mean number of labels picked, or of positions marked."),
    "median_seconds": Term("Seconds", "The median time for one judgment."),
    "aqs": Term("Label quality", "AQS: the chance that a worker picks this label, given that another did."),
    "ambiguity": Term("Ambiguity", "The label's largest similarity to another. Low is good."),
    "label_clarity": Term("Label clarity", "The most that this label ever stands out on a unit."),
    "frequency": Term("Frequency", "The number of units on which anyone picked it."),
    "picks": Term("Picks", "The number of judgments that have it."),
    "similarity": Term("Similarity", "Causal power: how much likelier the other label is on units that have this one."),
    "share": Term("Share", "The share of the unit's workers who picked it."),
    "agreement": Term("Agreement", "The share of pairs of workers who say the same about it."),
    "unit_annotation_score": Term("Unit-annotation score", "The cosine between the label and the unit's vector."),
    "uas": Term("UAS", "The share of the unit's workers who picked it, weighted by their quality."),
    "distance": Term(
        "Distance", "The cosine distance from the other answers on the unit: 0 is the same, 1 nothing shared."
    ),
    "seconds": Term("Seconds", "How long the judgment took."),
    "alpha": SCORES["alpha"],
    "mean_uqs": Term("Unit quality", "The mean UQS."),
    "mean_wqs": Term("Worker quality", "The mean WQS."),
    "mean_clarity": Term("Unit clarity", "The mean unit clarity."),
    "likely_spam": Term("Likely spam", "Workers who disagree with everyone. A flag for a person; it pauses nobody."),
    "groups": Term("Groups", "Sets of workers who disagree with the crowd but agree among themselves."),
    "hours": Term("Hours of work", "The time of all judgments together."),
    "days": Term("Days", "From the first judgment to the last."),
    "cost": Term("Cost", "The job's reward for one judgment, times the judgments submitted."),
    "cost_per_unit": Term("Cost per unit", "The cost over the units that were answered."),
}
