import datetime as dt
import uuid

from django.db import connection
from django.db.models import F
from django.utils import timezone

from annotations import prepared
from annotations.models import Assignment, Task, Unit


def days(channel, after):
    return Unit.objects.select_related("channel").filter(channel=channel, date__gt=after).order_by("date")[:2]


def test_a_prepared_query_is_built_once_and_gives_the_orms_rows_for_any_arguments(lab):
    kettle, fridge = lab.days(4)[0].channel_id, lab.days(3, "Fridge")[0].channel_id
    built = []
    select = prepared.select(lambda *arguments: built.append(arguments) or days(*arguments))

    def seen(units):
        return [(unit.pk, unit.date, unit.content, unit.channel.name, unit.watts.sum()) for unit in units]

    for channel, day, count in ((kettle, 1, 2), (fridge, 2, 1), (kettle, 3, 1), (fridge, 9, 0)):
        after = dt.date(2021, 5, day)
        assert seen(select(channel, after)) == seen(days(channel, after))
        assert len(select(channel, after)) == count
    assert select(2**70, after) == []
    assert len(built) == 1


def test_a_prepared_update_stores_each_kind_of_value_in_the_rows_that_it_names(lab):
    job = lab.job(lab.days(2))
    first, second = (lab.work(job, lab.admin, []) for _ in range(2))

    @prepared.update
    def change(pk, comment, when, flag):
        values = {"comment": comment, "expires_at": when, "bad_data": flag, "previous": F("id")}
        return Assignment.objects.filter(pk=pk), values

    now = timezone.now()
    changes = [(first.pk, "100% '; --", now, True), (second.pk, "", now + dt.timedelta(days=1), False)]
    assert [change(*values) for values in [*changes, (uuid.uuid4(), "", now, True)]] == [1, 1, 0]
    stored = Assignment.objects.order_by("created").values_list("previous", "comment", "expires_at", "bad_data")
    assert list(stored) == changes


def test_a_prepared_insert_stores_what_the_orm_would(lab):
    def task():
        return Task(function="f", project=lab.project, title="100% '; --", arguments={"a": [1]}, group="g", due=due)

    due = timezone.now()
    saved, inserted = task(), prepared.insert(task())
    saved.save()
    first, second = Task.objects.filter(pk__in=[saved.pk, inserted.pk]).values()
    assert {name for name in first if first[name] != second[name]} == {"id", "created"}


def test_prepared_queries_outlive_their_connection(lab, transactional_db):
    select, channel = prepared.select(days), lab.days(2)[0].channel_id
    for _ in range(2):
        assert len(select(channel, dt.date(2021, 5, 1))) == 1
        connection.close()
