"""Races between real clients, on gunicorn, PostgreSQL, Redis and Celery as docker-compose.yml starts them."""

import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests import services
from tests.meter_files import meter_csv
from tests.running import people

CLIENTS, DAYS, QUOTA = 12, 12, 3


def twice_at_once(client, path, body):
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(lambda _: client(path, body), range(2)))


def work(client):
    """Like an impatient browser, it sends every request twice."""
    turns = twice_at_once(client, "jobs/1/next/", {})
    for _ in range(DAYS):
        held = {turn["assignment"]["id"] for turn in turns if turn["assignment"]}
        if not held:
            return
        assert len(held) == 1
        body = {"key": str(uuid.uuid4()), "answers": {"active": [[600, 660]]}}
        receipts = twice_at_once(client, f"assignments/{held.pop()}/submit/", body)
        assert sorted(receipt["outcome"] for receipt in receipts) == ["counted", "repeated"]
        turns = [receipt["next"] for receipt in receipts]


def test_concurrent_clients_fill_each_quota_exactly(tmp_path, postgres, redis):
    with services.full_setup(tmp_path, postgres.url, redis.url) as site:
        admin, *clients = people(site, CLIENTS)
        (tmp_path / "house.csv").write_text(meter_csv(minutes=DAYS * 1440))
        site.run("cafed", "import", "house.csv")

        def race():
            with ThreadPoolExecutor(CLIENTS) as pool:
                list(pool.map(work, clients))
            return admin("judgments/?page_size=1000")["results"]

        judgments = race()
        assert list(Counter(each["unit"] for each in judgments).values()) == [QUOTA] * DAYS
        assert len({(each["unit"], each["worker"]) for each in judgments}) == QUOTA * DAYS

        # Two bans at the same moment reopen those workers' units, and the others race for them.
        banned = [worker for worker, _ in Counter(each["worker"] for each in judgments).most_common(2)]
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(lambda worker: admin("decisions/", {"workers": [worker], "standing": "banned"}), banned))
        clients = [client for worker, client in enumerate(clients, 2) if worker not in banned]
        votes = Counter(each["unit"] for each in race() if each["worker"] not in banned)
        assert list(votes.values()) == [QUOTA] * DAYS

        services.wait_for(lambda: not admin("jobs/1/consensus/")["updating"], what="Celery to publish the run")
        assert [row["judgments"] for row in admin("jobs/1/consensus/")["results"]] == [QUOTA] * DAYS
        assert "Traceback" not in site.log.read_text()

        for name in ("web", "worker-quick", "beat"):
            site.run(*site.adapt(services.COMPOSE["services"][name]["healthcheck"]["test"][1:]))
