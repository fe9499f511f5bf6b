from scoring.predictions.training import request_training


def test_model_labels_have_tables_of_their_own_and_leave_peoples_days_out(lab, export):
    job = lab.job(days := lab.days(7))
    for day in days[:4]:
        lab.answer(job, lab.admin, day, [[600, 660]])
    request_training(job)
    lab.run_tasks()
    lab.answer(job, lab.admin, days[4], [[0, 5]])

    exported = export("model-intervals")
    active = exported.rows.query("model_label == 'active'")
    assert active["start"].str[:16].str.replace(" ", "T").tolist() == ["2021-05-06T10:00", "2021-05-07T10:00"]
    assert active["minutes"].tolist() == [60, 60]
    assert active["confidence"].between(0.9, 1).all()
    assert "no person has seen them" in exported.card
    assert export("model-minutes").rows["model_label"].value_counts().to_dict() == {"idle": 2760, "active": 120}
    assert export("minutes").rows["label"].eq("unanswered").sum() == 2 * 1440
