import json

import numpy as np
import pandas as pd
import pytest

from annotations.answer_files import Columns, load_results, read_answers, timing
from annotations.errors import BadInput


@pytest.fixture
def file(tmp_path):
    def write(text, name="answers.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def frame(*answers, **more):
    return pd.DataFrame({"unit": "u", "worker": [f"w{n}" for n in range(len(answers))], "answer": answers, **more})


def picked(read, vectors=None):
    vectors = read.answers if vectors is None else vectors
    return [[vectors.labels[start] for start, _ in row] for row in vectors.marks.to_lists(len(vectors))]


def test_a_plain_table_keeps_its_order_and_its_spelling(file):
    read = read_answers(file("Unit;Worker;Answer\n02;b;007\n1;a;1\n02;a;NA\n1;b;7\n"))
    assert (read.units, read.workers, read.answers.shape) == (["02", "1"], ["b", "a"], "single")
    assert (read.answers.unit.tolist(), read.answers.worker.tolist()) == ([0, 1, 0, 1], [0, 1, 1, 0])
    assert read.as_text(read.answers.marks, 4) == ["007", "1", "NA", "7"]


@pytest.mark.parametrize(
    ("separator", "cells"),
    [
        ("brackets", ["[A] [B c]", "[A]", "[B c]"]),
        ("brackets", ["[A]\n[B c]", "[A]", "[B c]"]),
        ("json", ['["A", "B c"]', '["A"]', "[B c]"]),
        ("json", ["['B c', 'A']", "['A']", "['B c']"]),
        ("json", ["[A, B c]", "[A]", "[B c]"]),
        ("json", ['{"choices": ["A", "B c"]}', "A", "B c"]),
        ("json", ['[{"q": {"A": true, "B c": true}}]', '[{"q": {"A": true, "B c": false}}]', '[{"q": "B c"}]']),
        ("json", [["A", "B c"], ("A",), {"B c"}]),
        ("lines", ["A\r\nB c", "A", "B c"]),
        ("bar", ["A | B c", "A|", "B c"]),
        ("comma", ["A,B c", "A", "B c"]),
        ("comma", ["A, B c", "A", "B c"]),
        ("semicolon", ["B c; A", "A", "B c"]),
    ],
)
def test_every_way_of_writing_several_labels_reads_alike(separator, cells):
    read = read_answers(frame(*cells))
    assert (read.columns.separator, read.answers.shape) == (separator, "multiple")
    assert picked(read) == [["A", "B c"], ["A"], ["B c"]]
    assert picked(read_answers(frame(*read.as_text(read.answers.marks, 3)))) == picked(read)


def test_answers_written_in_different_ways_mix():
    read = read_answers(frame("[A] [B]", '["A", "B"]', "A|B", "B|A", "b | a"))
    assert picked(read) == [["A", "B"]] * 5


def test_a_comma_inside_a_label_does_not_split_it():
    assert picked(read_answers(frame("Yes, surely", "Yes, maybe", "No"))) == [["Yes, surely"], ["Yes, maybe"], ["No"]]
    assert picked(read_answers(frame("over 1,000 m", "less"))) == [["over 1,000 m"], ["less"]]
    assert picked(read_answers(frame("1,5", "3", "4"))) == [["1,5"], ["3"], ["4"]]


def test_a_comma_that_could_be_either_is_refused_until_the_separator_is_given():
    answers = frame("Yes", "Yes, partly", "No")
    with pytest.raises(BadInput, match=r"'Yes, partly' could be one label or several.*--separator"):
        read_answers(answers)
    assert picked(read_answers(answers, columns=Columns(separator="none")))[1] == ["Yes, partly"]
    assert picked(read_answers(answers, columns=Columns(separator="comma")))[1] == ["partly", "Yes"]


def test_letter_case_and_a_trailing_zero_make_no_new_label():
    read = read_answers(frame("Cat", "cat ", "Cat", "2.0", "2", "2", "10"))
    assert read.answers.labels == ["2", "10", "Cat"]
    assert "spelled in several ways" in read.notes[0]


def test_a_retyped_name_is_the_same_unless_the_rows_show_otherwise(file):
    read = read_answers(file("unit,worker,answer\n1,Ann,x\n1.0,xYz,x\n2,ann,y\n2,xyZ,y\n"))
    assert (read.units, read.workers) == (["1", "2"], ["Ann", "xYz", "xyZ"])
    assert read_answers(file("unit,worker,answer\n1,a,x\n1,A,x\n")).workers == ["a", "A"]


def test_repeats_empty_answers_and_lone_judgments_are_counted(file):
    read = read_answers(file("unit,worker,answer\n1,a,x|y\n1,b,\n1,a,y\n2,a,x\n,,\ntotal,,\n"))
    assert picked(read) == [["x", "y"], [], ["x"]]
    assert (read.repeats, read.empty, read.single, len(read.notes)) == (1, 1, 1, 5)


def test_an_empty_single_choice_is_unanswered_unless_it_is_kept():
    read = read_answers(frame("x", None, "y"))
    assert (read.answers.shape, read.workers, read.empty) == ("single", ["w0", "w2"], 1)
    kept = read_answers(frame("x", None, "y"), keep_empty=True)
    assert (kept.answers.shape, picked(kept)) == ("multiple", [["x"], [], ["y"]])


def test_intervals_are_sorted_and_joined():
    read = read_answers(frame("7-9 0 – 2, 1-3;3-4", "", [[1, 2], [5, 10]], length=10.0))
    assert (read.answers.shape, read.answers.length.tolist()) == ("sequence", [10])
    assert read.as_text(read.answers.marks, 3) == ["0-4 7-9", "", "1-2 5-10"]
    assert len(read_answers(frame("", "", length="1,440")).answers) == 2


def test_gold_shares_the_units_and_columns_of_the_answers(file):
    answers = file("unit,worker,answer\nu1,a,[cat]\nu2,a,[dog]\nu3,a,[dog]\n")
    read = read_answers(answers, file("Unit,Truth,Difficulty,\nU2,Eel,Hard\nu9,cat,\nu1,CAT,\n", "gold.csv"))
    assert (read.gold.unit.tolist(), read.gold.worker.tolist()) == ([1, 0], [-1, -1])
    assert (picked(read, read.gold), read.answers.labels) == ([["Eel"], ["cat"]], ["cat", "dog", "Eel"])
    assert read.difficulty == ["medium", "difficult", "medium"]
    assert any("nobody answered" in note for note in read.notes)


def test_empty_gold_on_a_curve_is_an_idle_day():
    read = read_answers(frame("1-2", length=5), pd.DataFrame({"unit": ["u"], "answer": [""]}))
    assert read.gold.marks.to_lists(1) == [[]]


@pytest.mark.parametrize(
    ("answers", "gold", "cause"),
    [
        ("unit,who,answer\n1,a,x\n", None, "no worker column. Its columns are unit, who, answer"),
        ("item,task,worker,answer\n1,2,a,x\n", None, "item, task could each be the unit column"),
        ("unit,worker,colour,size\n1,a,red,S\n1,b,blue,M\n", None, "any of colour, size"),
        ("unit,worker,answer,answer\n1,a,x,y\n", None, "two columns called answer"),
        ("unit,worker,answer\n#REF!,a,x\n", None, "a spreadsheet's error"),
        ("unit,worker,answer\n5.03E+08,a,x\n5.03E+08,a,y\n", None, "has rounded the units' names"),
        ("unit,worker,answer\n", None, "no answers under it"),
        ("unit,worker,answer\n1,,x\n", None, "name no worker"),
        ("unit,worker,answer\n1,a,\n", None, "Every answer in the column answer is empty"),
        ("unit,worker,answer\n1,a,1-2 4-6\n", None, "need a column called “length”"),
        ("unit,worker,length,answer\n1,a,9,1-2\n1,b,9,2-Jun\n", None, "worker b: '2-Jun' is not a list of ranges"),
        ("unit,worker,length,answer\n1,a,9,5-2\n", None, "5-2 must end after it starts"),
        ("unit,worker,length,answer\n1,a,9,5-12\n", None, "goes past the length, 9"),
        ("unit,worker,length,answer\n1,a,9,1-2\n1,b,8,1-2\n", None, "the length is 8, but 9"),
        ("unit,worker,length,answer\n1,a,ten,1-2\n", None, "'ten' is not a whole number"),
        ("unit,worker,length,answer\n1,a,9,1-2\n", "unit,length,answer\n1,8,1-2\n", "8, but 9 in the answers"),
        ("unit,worker,answer\n1,a,x\n", "unit,answer\n2,x\n", "None of the units"),
        ("unit,worker,answer\n1,a,x\n", "unit,answer\n1,x\n1,y\n", "different gold"),
        ("unit,worker,answer\n1,a,x\n", "unit,answer,difficulty\n1,x,odd\n", "'odd' is not easy"),
        ('[{"data": {}, "annotations": [3]}]', None, "not laid out as Label Studio"),
        ('[{"data": ', None, "not valid JSON"),
    ],
)
def test_a_refusal_names_its_cause(file, answers, gold, cause):
    with pytest.raises(BadInput, match=cause):
        read_answers(file(answers), gold and file(gold, "gold.csv"))


def test_files_that_name_their_columns_differently_are_one_set(file):
    read = read_answers([file("unit,worker,answer\n1,a,x\n", "1.csv"), file("Label\tRater\tItem\ny\tb\t1\n", "2.tsv")])
    assert (read.units, read.workers, picked(read)) == (["1"], ["a", "b"], [["x"], ["y"]])


def test_crowdflower_columns_are_proposed_and_whereabouts_are_never_read(file):
    export = file(
        "_unit_id,_created_at,_started_at,_worker_id,_city,_ip,why,mood,mood_gold,text\n"
        "1,7/1/2014 10:00:30,7/1/2014 10:00:00,7,Delft,192.0.2.1,,glad,glad,Hello\n"
        "1,7/1/2014 10:01:00,7/1/2014 10:00:55,8,Gouda,192.0.2.2,tone,sad,glad,Hello\n"
    )
    results = load_results(export, Columns(), every_column=True)
    assert (results.layout.name, results.answer_columns()) == ("CrowdFlower", ["mood", "why"])
    assert results.content_columns("mood") == ["text"]
    assert not {"_city", "_ip"} & set(results.table)
    assert timing.seconds(results).tolist() == [30, 5]
    assert timing.submitted(results)[0] == pd.Timestamp("2014-07-01 10:00:30Z")
    assert picked(read_answers(export)) == [["glad"], ["sad"]]


def test_mechanical_turk_tick_boxes_become_one_answer(file):
    read = read_answers(
        file(
            "HITId,WorkerId,Reward,SubmitTime,WorkTimeInSeconds,Input.text,Answer.pet.cat,Answer.pet.dog\n"
            "h,a,$0.05,Wed Jan 24 09:49:26 PST 2018,12,Hi,true,false\n"
            "h,b,$0.05,Tue Jul 24 09:49:26 PDT 2018,20,Hi,TRUE,TRUE\n"
        )
    )
    assert picked(read) == [["cat"], ["cat", "dog"]]
    assert timing.submitted(read.results).dt.hour.tolist() == [17, 16]
    assert (timing.cost(read.results).tolist(), timing.seconds(read.results).tolist()) == ([0.05, 0.05], [12, 20])


def test_label_studio_json_gives_a_row_for_each_annotation_that_was_not_skipped(file):
    def annotation(who, *choices, **more):
        result = [{"from_name": "mood", "type": "choices", "value": {"choices": choices}}]
        return {"id": 1, "completed_by": who, "result": result if choices else [], "lead_time": 2.5, **more}

    given = [annotation(1, "glad", "calm"), annotation({"id": 2}, "sad"), annotation(3, was_cancelled=True)]
    tasks = [{"id": 5, "data": {"text": "Hello"}, "annotations": given}, {"id": 6, "data": {}, "annotations": []}]
    read = read_answers(file(json.dumps(tasks), "export.json"))
    assert (read.units, read.workers, picked(read)) == (["5"], ["1", "2"], [["calm", "glad"], ["sad"]])
    assert read.results.content_columns("mood") == ["Input.text"]
    assert np.all(timing.seconds(read.results) == 2.5)


@pytest.mark.parametrize(
    ("name", "column", "separator", "judgments"),
    [
        ("relex/RelEx_batch_01.csv", "relations", "brackets", 750),
        ("exports/FactSpan_batch_01.csv", "firstfactor", "none", 600),
        ("exports/RelDir_batch_01.csv", "direction", "none", 448),
        ("exports/event-text-highlight.csv", "tagged_events", "json", 840),
        ("exports/mturk-batch.csv", "Answer.output", "none", 63),
        ("exports/person-video-free-input.csv", "keywords", "json", 1000),
    ],
)
def test_real_exports_load_as_proposed(real_data, name, column, separator, judgments):
    path = real_data / "crowd" / name
    assert load_results(path, Columns()).answer_columns()[0] == column
    read = read_answers(path, columns=Columns(answer=column))
    assert (read.columns.separator, len(read.answers)) == (separator, judgments)
    assert not np.isnan(timing.seconds(read.results)[0])


@pytest.mark.parametrize("typed", ["yes.", "yes\u200b"])
def test_a_full_stop_or_an_unseen_mark_makes_no_new_label(file, typed):
    read = read_answers(file(f"unit,worker,answer\nu1,a,yes\nu2,b,no\nu1,b,{typed}\nu2,a,yes\n"))
    assert read.as_text(read.answers.marks, 4) == ["yes", "no", "yes", "yes"]
