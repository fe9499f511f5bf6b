from scoring.models.badges import Block, Contender
from scoring.models.experiments import Experiment
from scoring.models.exports import Export
from scoring.models.runs import Run, RunTable
from scoring.models.settlements import Settlement
from scoring.models.studies import Coaching, Consent, Learner, Requirement, Study, Try

__all__ = [
    "Block",
    "Coaching",
    "Consent",
    "Contender",
    "Experiment",
    "Export",
    "Learner",
    "Requirement",
    "Run",
    "RunTable",
    "Settlement",
    "Study",
    "Try",
]
