"""The one reader of answers and gold: CrowdFlower, Mechanical Turk and Label Studio exports, and plain tables."""

from annotations.answer_files.answer_set import AnswerSet, from_results, read_answers
from annotations.answer_files.results import Columns, Results, load_results

__all__ = ["AnswerSet", "Columns", "Results", "from_results", "load_results", "read_answers"]
