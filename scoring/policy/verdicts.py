"""What the policy wants for each worker. Nothing here reads or writes the database."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from annotations.models import Role, Standing, Worker
from scoring.methods import online, policy
from scoring.policy.history import Past

SLACK = 0.05
"""Trust is withdrawn this far under the score at which it is given, so that it does not come and go."""
RECOVERED = "Their scores no longer call for this pause: gold or the policy has changed since."
SPARED = "The policy pauses only annotators, and only for new answers, so this is for a person to decide."
NEEDED = ["id", "worker_id", "unit_id", "template_id", "latest", "difficulty", "idle", "grade"]
"""The columns of an assessment's answers that the policy reads."""


@dataclass(frozen=True)
class Reading:
    """What the rules make of some of a worker's answers."""

    action: policy.Action = "nothing"
    reason: str = "No benchmark counts for them now."
    trust: float | None = None
    evidence: int = 0

    @property
    def is_poor(self) -> bool:
        return self.action in ("flag", "pause")


@dataclass(frozen=True)
class Verdict:
    standing: str
    reason: str
    """For the standing, if it changes."""
    flag: str
    benchmark_chance: float | None
    unproven: bool

    def changes(self, worker: Worker) -> bool:
        names = ("standing", "flag", "benchmark_chance", "unproven")
        return any(getattr(self, name) != getattr(worker, name) for name in names)


@dataclass(frozen=True)
class Case:
    """All that bears on the verdicts of some workers. The mappings are by worker id."""

    workers: Sequence[Worker]
    answers: pd.DataFrame
    """On benchmarks, in order of submission, with the NEEDED columns."""
    rules: policy.Rules
    pasts: Mapping[int, Past]
    suspicions: Mapping[tuple[int, str], str]
    """In words, by worker and kind: copying or disagreement."""

    @cached_property
    def overall(self) -> dict[int, Reading]:
        return read(self.answers, self.rules)

    def verdicts(self, pausable: Collection[int] = ()) -> dict[int, Verdict]:
        """Only those whose own answers have just earned it are `pausable`."""
        marks = {worker: past.looked_at for worker, past in self.pasts.items() if past.looked_at}
        overall, answers = self.overall, self.answers
        since = read(answers[answers["id"] > answers["worker_id"].map(marks)], self.rules) if marks else {}
        return {
            worker.pk: self._verdict(
                worker,
                overall.get(worker.pk, Reading()),
                (since if worker.pk in marks else overall).get(worker.pk, Reading()),
                worker.pk in pausable,
            )
            for worker in self.workers
        }

    def _verdict(self, worker: Worker, overall: Reading, new: Reading, pausable: bool) -> Verdict:
        """`new` rests on what no person has seen yet. The policy acts only where that agrees with the whole record."""
        rules, past = self.rules, self.pasts.get(worker.pk, Past())
        doubts = [overall.reason] * (overall.is_poor and new.is_poor) + [
            self.suspicions.get((worker.pk, "copying"), "")
        ]
        flag = " ".join(filter(None, doubts))
        if pausable and worker.role == Role.ANNOTATOR and not worker.is_stopped:
            standing, reason = Standing.PAUSED.value, flag or overall.reason
        else:
            standing, reason = self._standing(worker, past, overall, new, flag)
            flag += f" {SPARED}" if overall.action == "pause" and new.is_poor and not worker.is_stopped else ""
        # Disagreement is not error: it costs no trust, and says nothing against someone whom gold vouches for.
        if worker.role == Role.ANNOTATOR and (overall.trust or 0) < rules.trust_at:
            flag = f"{flag} {self.suspicions.get((worker.pk, 'disagreement'), '')}".strip()
        if worker.is_stopped:
            # The policy's pause waits for a person to confirm or lift it.
            waiting = (flag or overall.reason) if overall.action == "pause" else RECOVERED
            flag = waiting if past.unreviewed else ""

        # Someone who was given another chance is tested as often as a newcomer.
        evidence = new.evidence if overall.is_poor else overall.evidence
        chance = round(policy.benchmark_chance(overall.trust, evidence, rules), 3) if overall.evidence else None
        if standing == worker.standing == Standing.TRUSTED and not past.policys_own and not flag:
            chance = rules.benchmark_share
        return Verdict(standing, reason, flag, chance, overall.evidence < rules.min_evidence)

    def _standing(self, worker: Worker, past: Past, overall: Reading, new: Reading, flag: str) -> tuple[str, str]:
        if worker.is_stopped:
            return worker.standing, ""
        if worker.role == Role.ANNOTATOR and overall.action == new.action == "trust" and not flag:
            return Standing.TRUSTED, overall.reason
        if worker.standing == Standing.TRUSTED and past.policys_own and (doubt := flag or self._slipped(overall)):
            return Standing.ACTIVE, doubt
        return worker.standing, ""

    def _slipped(self, overall: Reading) -> str:
        lowest = self.rules.trust_at - SLACK
        if overall.trust is not None and overall.trust < lowest:
            return f"Trust has fallen under {lowest:.2f}."
        return "Too few benchmarks count for them now." if overall.evidence < self.rules.min_evidence else ""


def replay(answers: pd.DataFrame, rules: policy.Rules) -> pd.DataFrame:
    """The answers with their `trust` and `evidence`, as if the workers had given no others."""
    worker = pd.factorize(answers["worker_id"])[0]
    grade = np.where(answers["latest"], answers["grade"], np.nan)
    idle, difficulty = answers["idle"].to_numpy(np.bool_), answers["difficulty"].to_numpy(np.float64)
    trust, evidence = online.trust(worker, grade, idle, difficulty, rules.settings.remember)
    return answers.assign(worker=answers["worker_id"], trust=trust, evidence=evidence)


def read(answers: pd.DataFrame, rules: policy.Rules) -> dict[int, Reading]:
    replayed = replay(answers[NEEDED], rules)
    # The last verdict looks back no further than this.
    horizon = replayed.groupby("worker")["evidence"].transform("max") - rules.min_evidence
    replayed = replayed[replayed["evidence"] > horizon.clip(0)]
    decisions = policy.decide_all(replayed, rules)
    last = replayed.drop_duplicates("worker", keep="last")
    return {
        worker: Reading(decisions[worker].action, decisions[worker].reason, trust, evidence)
        for worker, trust, evidence in last[["worker", "trust", "evidence"]].itertuples(index=False)
    }
