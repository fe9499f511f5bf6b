"""The replies of the dashboard routes, for the API's schema."""

from rest_framework import serializers as s

from scoring.api.results import WorkerScoresSerializer, score_fields
from scoring.dashboards.progress import WINDOW
from scoring.results import ANSWER_SCORES


class ProgressSerializer(s.Serializer):
    units = s.IntegerField()
    finished = s.IntegerField(help_text="Units that want no more judgments.")
    wanted = s.IntegerField(help_text="Judgments wanted in all. A job that every worker answers wants none.")
    received = s.IntegerField(help_text="How many of those have come.")
    answers = s.IntegerField(help_text="All answers, hidden benchmarks included.")
    per_day = s.FloatField(help_text=f"Answers a day over the last {WINDOW} days.")
    expected_finish = s.DateField(allow_null=True, help_text="At that pace. Null if done, or if nothing moves.")
    agreement = s.FloatField(allow_null=True)


class JobProgressSerializer(ProgressSerializer):
    id = s.IntegerField()
    name = s.CharField()


class AnswersOnDaySerializer(s.Serializer):
    date = s.DateField(help_text="In the project's time zone.")
    ordinary = s.IntegerField()
    benchmarks = s.IntegerField()


class ShortageSerializer(s.Serializer):
    template = s.IntegerField()
    name = s.CharField()
    usable = s.IntegerField(help_text="Hidden benchmarks that have gold.")
    awaited = s.IntegerField(help_text="Those that have none yet.")
    needed = s.IntegerField(help_text="Before anyone can be trusted.")
    running_out = s.IntegerField(help_text="Annotators who have met nearly all of them.")


class OverviewSerializer(s.Serializer):
    total = ProgressSerializer()
    jobs = JobProgressSerializer(many=True)
    days = AnswersOnDaySerializer(many=True)
    needing_attention = s.IntegerField()
    shortages = ShortageSerializer(many=True)


class WorkerRowSerializer(WorkerScoresSerializer):
    trend = s.ListField(child=s.FloatField(), help_text="Trust after each of the latest benchmarks.")

    def get_fields(self) -> dict[str, s.Field]:
        return super().get_fields() | score_fields(["disagreement", "likeness"])


class CandidateSerializer(s.Serializer):
    template_id = s.IntegerField()
    unit_id = s.IntegerField()
    name = s.CharField()
    answers = s.IntegerField(allow_null=True)
    telling = s.FloatField(allow_null=True, help_text="How much its score rises with a worker's ability.")


class BenchmarkRowSerializer(CandidateSerializer):
    id = s.IntegerField()
    difficulty = s.CharField()
    practice = s.BooleanField()
    status = s.CharField(help_text="Of its gold: awaited, agreed, tied or pinned.")
    problem = s.CharField(help_text="“Experts differ”, “Nearly everyone fails”, or empty.")
    experts = s.IntegerField(allow_null=True)
    disagreement = s.FloatField(allow_null=True, help_text="Among the experts.")
    f1 = s.FloatField(allow_null=True)
    failed = s.FloatField(allow_null=True, help_text="The share of answers that failed it.")


class OnlineScoreSerializer(s.Serializer):
    series = s.CharField(help_text="overall, unweighted, easy, medium or difficult.")
    remember = s.FloatField()
    step = s.ListField(child=s.IntegerField())
    score = s.ListField(child=s.FloatField())


class ScoredAnswerSerializer(s.Serializer):
    id = s.IntegerField(help_text="Of the judgment.")
    step = s.IntegerField()
    unit_id = s.IntegerField()
    job_id = s.IntegerField()
    difficulty = s.CharField()
    seconds = s.FloatField(allow_null=True)
    answers = s.JSONField()
    gold = s.JSONField()

    def get_fields(self) -> dict[str, s.Field]:
        return super().get_fields() | score_fields([*ANSWER_SCORES, "combined", "trust"])


class HabitSerializer(s.Serializer):
    measure = s.CharField()
    name = s.CharField()
    worker = s.FloatField(allow_null=True, help_text="The median.")
    experts = s.FloatField(allow_null=True)
    ratio = s.FloatField(allow_null=True)


class HabitsSerializer(s.Serializer):
    answers = s.IntegerField()
    expert_answers = s.IntegerField()
    shared_units = s.IntegerField(help_text="If there are any, the medians are taken on those alone.")
    measures = HabitSerializer(many=True)


class CoachingEffectSerializer(s.Serializer):
    study = s.IntegerField()
    name = s.CharField()
    benchmarks = s.IntegerField(help_text="Answered in both rounds.")
    before = s.DictField(child=s.FloatField())
    after = s.DictField(child=s.FloatField())


class WorkerDashboardSerializer(s.Serializer):
    worker = WorkerRowSerializer()
    online = OnlineScoreSerializer(many=True)
    answers = ScoredAnswerSerializer(many=True)
    habits = HabitsSerializer()
    coaching = CoachingEffectSerializer(many=True)
    survey = s.ListField(child=s.DictField(), help_text="Each with its study, question, prompt and answer.")
