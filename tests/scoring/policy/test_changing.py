import pytest

from annotations.models import Role
from scoring.methods.policy import CHOICE_RULES, Rules
from scoring.rules import rules_of, values_of
from tests.crew import Crew


def test_the_defaults_follow_the_kind_of_question_and_chosen_settings_stay(lab):
    assert lab.api().get(lab.api_url("policy/")).json() == values_of(Rules())
    lab.api().patch(lab.api_url("policy/"), {"benchmark_share": 0.2})
    Crew(lab, "choice", benchmarks=1)
    assert lab.api().get(lab.api_url("policy/")).json() == values_of(CHOICE_RULES) | {"benchmark_share": 0.2}
    assert lab.api().delete(lab.api_url("policy/")).json() == values_of(CHOICE_RULES)
    Crew(lab, "curve", benchmarks=1)
    assert lab.api().get(lab.api_url("policy/")).json() == values_of(Rules())


def test_a_chosen_threshold_stays_in_order_when_the_defaults_change(lab):
    lab.api().patch(lab.api_url("policy/"), {"flag_below": 0.35})
    Crew(lab, "choice", benchmarks=1)
    lab.project.refresh_from_db()
    rules = rules_of(lab.project)
    assert (rules.pause_below, rules.flag_below, rules.min_evidence) == (Rules().pause_below, 0.35, 11)


def test_newcomers_are_tested_at_least_as_often_as_the_benchmark_share(lab):
    crew = Crew(lab, benchmarks=1)
    crew.set_policy(benchmark_share=0.8)
    assert lab.project.newcomer_benchmark_chance == 0.8
    crew.set_policy(benchmark_share=0.1)
    assert lab.project.newcomer_benchmark_chance == 0.5


@pytest.mark.parametrize(
    ("values", "says"),
    [
        ({"flag_below": 0.95}, "rise from pausing to flagging to trusting"),
        ({"benchmark_share": 0}, "must be above 0"),
        ({"min_evidence": 2.5}, "valid integer"),
        ({"trust_at": 85}, "less than or equal to 1"),
        ({"alpha": "nan"}, ""),
        ({"remember": "inf"}, ""),
    ],
)
def test_bad_settings_are_refused_in_the_api_and_kept_on_the_page(lab, values, says):
    reply = lab.api().patch(lab.api_url("policy/"), values)
    assert (reply.status_code, says in reply.json()["detail"]) == (400, True)
    page = lab.client().get(lab.url("policy/"), values | {"preview": 1})
    ((name, value),) = values.items()
    assert says in page.context["errors"][0]
    assert f'name="{name}" value="{value}"' in page.content.decode()
    lab.project.refresh_from_db()
    assert lab.project.policy == {}


def test_a_misspelt_setting_is_refused(lab):
    reply = lab.api().patch(lab.api_url("policy/"), {"pause_under": 0.1})
    assert reply.json()["detail"] == "There is no setting named 'pause_under'."


def test_researchers_read_and_preview_but_only_admins_save(lab):
    api = lab.api(lab.member("researcher", Role.RESEARCHER))
    url = lab.api_url("policy/")
    replies = [api.get(url), api.post(f"{url}preview/", {}), api.patch(url, {"alpha": 2}), api.delete(url)]
    assert [reply.status_code for reply in replies] == [200, 200, 403, 403]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"trust_at": 0.5}, {"fair": ("trusted", False, False)}),
        ({"flag_below": 0.7, "pause_below": 0.6, "recent_below": 0.6}, {"fair": ("active", True, True)}),
        ({"gamma": 4}, {"fair": ("active", True, False), "good": ("active", False, False)}),
        ({"min_evidence": 11}, {"good": ("active", False, False)}),
    ],
)
def test_the_preview_names_whom_saving_then_affects(lab, values, expected):
    crew = Crew(lab, benchmarks=10)
    crew.worker("good", *[[[600, 656]]] * 10, run=False)
    crew.settled(crew.worker("fair", *[[[600, 640]]] * 10, run=False))

    def states():
        return {
            name: (standing, bool(flag))
            for name, standing, flag in lab.project.workers.values_list("name", "standing", "flag")
        }

    before = states()
    effects = lab.api().post(lab.api_url("policy/preview/"), values).json()
    assert {
        each["name"]: tuple(each["after"][key] for key in ("standing", "flagged", "at_risk")) for each in effects
    } == expected
    assert states() == before
    crew.set_policy(**values)
    crew.settled(lab.admin)
    assert states() == before | {name: outlook[:2] for name, outlook in expected.items()}
