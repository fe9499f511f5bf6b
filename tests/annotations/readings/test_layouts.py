"""Small files in the shapes of the known data sets, and how several files become channels and households."""

import csv
import io
import os
import pickle
import shlex
import subprocess
import sys
import zipfile

import h5py
import hdf5plugin
import numpy as np
import pytest

from annotations.errors import BadInput
from annotations.readings import read
from annotations.readings.types import Options

MIDNIGHT = 1_620_950_400  # 2021-05-14 UTC


def rows(header, cells, date="2021-05-14", separator=","):
    return [header, *(f"{date} 00:0{minute}:00{separator}{cells}" for minute in range(5))]


def firsts(result, date="2021-05-14"):
    return {name: pytest.approx(float(days[date].watts[0])) for name, days in result.days.items() if date in days}


def test_dataport_is_in_kilowatts_with_a_household_for_each_dataid(read_files):
    lines = [
        f"{home},2021-05-14 00:0{m}:00-05,,{car},0.08,121.5" for m in range(5) for home, car in [(7, 3.3), (9, "")]
    ]
    result = read_files(["dataid,localminute,air1,car1,refrigerator1,leg1v", *lines])
    assert firsts(result) == {"7 car1": 3300, "7 refrigerator1": 80, "9 refrigerator1": 80}
    assert [(one.household, one.appliance) for one in result.series.values()][:2] == [
        ("7", "electric car"),
        ("7", "fridge"),
    ]
    assert set(result.left_out) == {"7 leg1v", "9 leg1v", "7 air1", "9 air1", "9 car1"}


@pytest.mark.parametrize("issues", ["", ",Issues"])
@pytest.mark.parametrize("unix", [True, False])
def test_refit_is_in_utc_and_its_file_names_the_house(read_files, issues, unix):
    def house(watts):
        header = f"Time,{'Unix,' * unix}Aggregate,{','.join(f'Appliance{n}' for n in range(1, 10))}{issues}"
        cells = f"{watts}{',1' * 9}{',0' * bool(issues)}"
        return [header, *(f"2021-05-14 00:0{m}:00,{f'{MIDNIGHT + 60 * m},' * unix}{cells}" for m in range(5))]

    result = read_files({"CLEAN_House1.csv": house(100), "House_21.csv": house(200)}, timezone="Europe/London")
    assert len(result.series) == 20
    assert [result.watts(f"REFIT House {n} Aggregate")[60] for n in (1, 21)] == [100, 200]


def test_ukdale_and_redd_take_names_from_labels_and_houses_from_folders(read_files):
    def channel(watts):
        return [f"{MIDNIGHT + 6 * n} {watts}" for n in range(20)]

    files = {
        "ukdale/house_1/labels.dat": "1 aggregate\n2 kettle\n",
        "ukdale/house_1/channel_2.dat": channel(7),
        "ukdale/house_1/channel_2_button_press.dat": channel(1),
        "ukdale/house_1/mains.dat": channel("300.5 350.1 240.2"),
        "low_freq/house_1/labels.dat": "1 mains\n2 mains\n",
        "low_freq/house_1/channel_1.dat": channel(8),
        "low_freq/house_1/channel_2.dat": channel(9),
    }
    expected = {"UK-DALE House 1 kettle": 7, "UK-DALE House 1 mains": 300.5}
    expected |= {"REDD House 1 mains 1": 8, "REDD House 1 mains 2": 9}
    assert firsts(read_files(files)) == expected
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, str) else "\n".join(content))
    assert firsts(read_files({"all.zip": packed.getvalue()})) == expected


def test_one_channel_file_finds_the_labels_beside_it(tmp_path):
    (tmp_path / "labels.dat").write_text("5 washing_machine\n")
    (tmp_path / "channel_5.dat").write_text(f"{MIDNIGHT} 1\n{MIDNIGHT + 6} 2\n")
    (series,) = read([tmp_path / "channel_5.dat"], Options()).series
    assert (series.name, series.appliance) == ("washing_machine", "washing machine")


def test_eco_has_a_row_for_each_second_and_names_in_its_documentation(read_files):
    result = read_files(
        {
            "04_doc.txt": "PLUG DATA\n\n01: Fridge (no. days: 194, coverage: 97.01%)\n",
            "04_plugs_csv/04/01/2021-05-14.csv": ["10.5"] * 60 + ["-1"] * 60 + ["0"] * 86_280,
            "04_sm_csv/04/2021-05-14.csv": ["600,100,200,300" + ",5" * 12] * 120,
        }
    )
    np.testing.assert_array_equal(result.watts("ECO House 4 Fridge")[:3], [10.5, np.nan, 0])
    assert list(firsts(result).values()) == [10.5, 600, 100, 200, 300]


def test_tracebase_is_day_first_and_keeps_two_devices_of_one_kind_apart(read_files):
    def trace(watts):
        return [f"04/03/2021 00:00:0{second}; {watts}; 999" for second in (0, 1, 1, 2)]

    result = read_files(
        {"Lamp/dev_A1_2021.03.04.csv": trace(5), "Lamp/dev_B2_2021.03.04.csv": trace(6), "README": "Hi"}
    )
    assert firsts(result, "2021-03-04") == {"Lamp A1": 5, "Lamp B2": 6}
    assert "README" in result.notes


def test_uci_mixes_kilowatts_and_watt_hours(read_files):
    header = "Date;Time;Global_active_power;Global_reactive_power;Voltage;Global_intensity;Sub_metering_1"
    result = read_files(
        [header, *(f"1/2/2007;00:0{minute}:00;4.216;0.418;234.840;18.400;17.000" for minute in range(5))]
    )
    assert firsts(result, "2007-02-01") == {"Global_active_power": 4216, "Sub_metering_1": 1020}


def test_home_assistant_holds_until_the_next_row_and_leaves_other_entities_out(read_files):
    states = {
        "binary_sensor.door": ["on", "off", "on"],
        "sensor.washer_power": [5, "unavailable", 7],
        "sensor.washer_energy": [10, 10.5, 11.5],
        "sensor.washer_voltage": [230, 231, 229],
    }
    lines = [f"{id},{state},2021-05-14T0{5 * n // 2}:00:00.000Z" for id in states for n, state in enumerate(states[id])]
    result = read_files(["entity_id,state,last_changed", *lines])
    np.testing.assert_array_equal(result.watts("sensor.washer_power")[[119, 120, 300, 301]], [5, np.nan, 7, np.nan])
    assert result.watts("sensor.washer_energy")[0] == 250
    assert set(result.left_out) == {"binary_sensor.door", "sensor.washer_voltage"}


def test_shelly_is_watt_hours_in_utc(read_files):
    result = read_files(
        rows("Date/time UTC,Active energy Wh (A),Returned energy Wh (A)", "2,0"), timezone="Europe/Oslo"
    )
    assert [result.watts(name)[120] for name in ("Active energy (A)", "Returned energy (A)")] == [120, 0]


def test_trainset_labels_do_not_split_a_series(read_files):
    lines = [f"{name},2021-05-14T00:0{m}:00.000Z,{m + 1},{'on' * (m % 2)}" for m in range(4) for name in "ab"]
    result = read_files(["series,timestamp,value,label", *lines])
    assert {name: result.watts(name)[:4].tolist() for name in result.days} == {"a": [1, 2, 3, 4], "b": [1, 2, 3, 4]}


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (rows("timestamp,W,VAR,VA,f,VLN,PF,A", "60,1,2,50,230,0.9,0.3"), {"meter": 60}),
        (rows("Time Bucket,Dryer (kWatts),Dryer_A", "0.06,2"), {"Dryer": 60, "Dryer_A": 2}),
        (
            ["LCLid,DateTime,KWH/hh", *(f"MAC2,2021-05-14 00:{m}:00.0000000, 0.03 " for m in ("00", "30"))],
            {"MAC2 hh": 60},
        ),
        (
            [
                *["Name,A Customer", "Account Number,1234567890", "", "TYPE,DATE,START TIME,END TIME,USAGE,UNITS,COST"],
                *(f"Electric,5/14/2021,{hour}:00,{hour}:59,0.06,kWh,$0.01" for hour in range(5)),
            ],
            {"Electric": 60},
        ),
        (
            [
                "#datatype,string,long,dateTime,dateTime,double,string",
                ",result,table,_start,_time,_value,_field",
                *(
                    f",,{n // 3},2021-05-01T08:00:00Z,2021-05-14T00:0{n % 3}:00Z,60,{'tv' if n < 3 else 'pc'}"
                    for n in range(6)
                ),
            ],
            {"tv": 60, "pc": 60},
        ),
    ],
    ids=["symbols", "kWatts", "per half hour", "utility bill", "time series database"],
)
def test_other_meters_need_no_layout(read_files, lines, expected):
    assert firsts(read_files(lines)) == expected


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def nilmtk(metadata, protocol=0, link=None):
    data = np.zeros(10, [("index", "i8"), ("values_block_0", "f4", (2,))])
    data["index"], data["values_block_0"] = (MIDNIGHT + 6 * np.arange(10)) * 10**9, [230, 80]
    with h5py.File(out := io.BytesIO(), "w") as file:
        table = file.create_dataset("building2/elec/meter5/table", data=data, **hdf5plugin.Blosc())
        table.attrs["values_block_0_kind"] = np.bytes_(pickle.dumps([("voltage", ""), ("power", "active")], protocol))
        file.attrs["metadata"] = np.bytes_(pickle.dumps({"name": "UK-DALE"}, protocol))
        file["building2"].attrs["metadata"] = np.bytes_(pickle.dumps(metadata, protocol))
        if link:
            file["building3"] = h5py.ExternalLink(str(link), "building2")
    return out.getvalue()


@pytest.mark.parametrize("protocol", [0, 2, 4])
def test_nilmtk_is_read_without_unpickling_or_following_links(read_files, tmp_path, protocol):
    (other := tmp_path / "other.h5").write_bytes(nilmtk({}))
    metadata = {"appliances": [{"type": "fridge", "meters": [5]}], "trap": Trap(tmp_path / "sprung")}
    assert firsts(read_files({"data.h5": nilmtk(metadata, protocol, other)})) == {"UK-DALE House 2 fridge meter 5": 80}
    assert not (tmp_path / "sprung").exists()


def test_hdf5_without_the_extra_names_it(read_files, monkeypatch):
    monkeypatch.setitem(sys.modules, "h5py", None)
    monkeypatch.delitem(sys.modules, "annotations.readings.nilmtk", raising=False)
    monkeypatch.delattr("annotations.readings.nilmtk", raising=False)
    with pytest.raises(BadInput, match="hdf5 extra"):
        read_files({"data.h5": b"\x89HDF\r\n\x1a\n"})


def test_months_of_one_meter_are_one_channel_whatever_their_units_and_other_columns(read_files):
    result = read_files({"a.csv": rows("time,tv (W)", "5"), "b.csv": rows("time,hob,tv_kW", "1,0.007", "2021-06-14")})
    assert [day.watts[0] for day in result.days["tv"].values()] == [5, 7]
    assert result.series["tv"].household == ""


def test_files_with_one_header_may_still_differ_in_how_they_write_times_and_numbers(read_files):
    files = {
        "1.csv": rows("time;tv", "0.5", separator=";"),
        "2.csv": rows("time;tv", "1,5", "2021-05-15", ";"),
        "3.csv": ["time;tv", f"{MIDNIGHT + 2 * 86_400};2.5"],
        "4.csv": rows("time,tv", "3.5", "17/05/2021"),
    }
    assert [day.watts[0] for day in read_files(files).days["tv"].values()] == [0.5, 1.5, 2.5, 3.5]


def test_a_plain_column_is_named_after_its_file_without_the_period(read_files):
    files = {"fridge_2021-05.csv": rows("time,power", "5"), "kettle/may (1).csv": rows("time,power", "6")}
    result = read_files(files | {"fridge_2021-06.csv": rows("time,power", "5", "2021-06-14")})
    assert {name: len(days) for name, days in result.days.items()} == {"fridge power": 2, "kettle power": 1}


@pytest.mark.parametrize("given", [["fridge", "kettle"], ["fridge/2021-05.csv", "kettle/2021-05.csv"], ["fridge"]])
def test_folders_that_are_given_by_themselves_name_their_channels(tmp_path, given):
    for name in "fridge", "kettle":
        (tmp_path / name).mkdir()
        (tmp_path / name / "2021-05.csv").write_text("\n".join(rows("time,power", "5")))
    found = read([tmp_path / name for name in given], Options()).series
    assert [series.name for series in found] == ["fridge power", "kettle power"][: len(given)]


def test_files_that_disagree_about_a_channel_are_households_and_files_that_overlap_are_not(read_files):
    result = read_files({"smith.csv": rows("time,tv", "5"), "jones.csv": rows("time,tv", "9")})
    assert firsts(result) == {"smith tv": 5, "jones tv": 9}
    assert firsts(read_files({"old.csv": rows("time,tv", "5"), "new.csv": rows("time,tv", "5")})) == {"tv": 5}


def test_files_whose_names_differ_only_in_what_looks_like_a_period_are_not_averaged(read_files):
    result = read_files({"1.csv": rows("time,tv", "5"), "2.csv": rows("time,tv", "9")})
    assert firsts(result) == {"1 tv": 5, "2 tv": 9}


def test_a_long_table_sorted_by_meter_is_split_by_house_and_meter(read_files):
    lines = [
        f"{house},{meter},{MIDNIGHT + 60 * n},{house * meter}"
        for house in (1, 2)
        for meter in (3, 5)
        for n in range(300)
    ]
    result = read_files(["house,meter_id,ts,watts", *lines])
    assert firsts(result) == {"house 1 meter 3": 3, "house 1 meter 5": 5, "house 2 meter 3": 6, "house 2 meter 5": 10}


def test_a_column_called_house_may_be_watts(read_files):
    assert firsts(read_files([*rows("time,house,plug", "300,0"), "2021-05-14 00:05:00,310,0"])) == {
        "house": 300,
        "plug": 0,
    }


def test_the_command_prints_days_and_notes_and_names_the_option_that_it_needs(cafed, tmp_path):
    (path := tmp_path / "meter.csv").write_text("\n".join(rows("time,=tv,volts", "60,230", "04/03/2021")))
    refused = cafed("readings", path)
    assert (refused.exit_code, refused.stdout) == (1, "")
    assert "--date-order dmy|mdy" in refused.stderr
    done = cafed("readings", path, "--date-order", "dmy")
    assert done.stdout == "channel,date,minutes,covered_minutes,wh\n'=tv,2021-03-04,1440,5,5.0\n"
    assert "watts are assumed" in done.stderr
    assert "Left out: volts" in done.stderr


def test_the_command_starts_without_pandas_or_django(tmp_path):
    (path := tmp_path / "meter.csv").write_text("\n".join(rows("time,device,value", "tv,60", "14/05/2021") * 2))
    command = [sys.executable, "-X", "importtime", "-m", "cafed", "readings", path]
    imported = {
        line.split("|")[-1].strip() for line in subprocess.check_output(command, stderr=-2, text=True).split("\n")
    }
    assert "pyarrow" in imported
    assert not imported & {"pandas", "django"}


def test_real_files_give_the_expected_days(cafed, real_data):
    outputs = {}
    for want in csv.DictReader((real_data / "power/expected.csv").read_text().splitlines()):
        if want["path"] not in outputs:
            done = cafed("readings", real_data / "power" / want["path"], *shlex.split(want["options"]))
            outputs[want["path"]] = list(csv.DictReader(done.stdout.splitlines()))
        named = (row for row in outputs[want["path"]] if want["channel"].lower() in row["channel"].lower())
        got = next(row for row in named if row["date"] == want["date"])
        assert got["minutes"] == want["minutes"]
        assert int(got["covered_minutes"]) == pytest.approx(int(want["covered_minutes"]), abs=15)
        assert float(got["wh"]) == pytest.approx(float(want["wh"]), rel=0.02, abs=1)


def test_the_last_word_of_a_home_assistant_entity_says_what_it_holds(read_files):
    states = {"energy_power": (60, 90), "energy_today": (1, 1.002), "energy_factor": (1, 1)}
    states |= {"energy_apparentpower": (70, 99), "electric_consumption_a": (1, 2)}
    lines = [
        f"sensor.plug_{name},{state},2021-05-14T00:0{minute}:00.000Z"
        for name, both in states.items()
        for minute, state in enumerate(both)
    ]
    result = read_files(["entity_id,state,last_changed", *lines])
    assert firsts(result) == {"sensor.plug_energy_power": 60, "sensor.plug_energy_today": 120}


@pytest.mark.parametrize(
    ("header", "cells", "watts"),
    [
        ("timestamp,total_act_energy,lag_react_energy,max_act_power", "2,1,500", {"total_act_energy": 120}),
        ("time,Global_active_power,Voltage", "1.5,230", {"Global_active_power": 1500}),
        ("time,Pressure cooker,Guitar amp,pressure,oven (J)", "9,8,7,6", {"Pressure cooker": 9, "Guitar amp": 8}),
    ],
)
def test_units_hold_in_a_part_of_a_layout_and_other_quantities_stay_out(read_files, header, cells, watts):
    assert firsts(read_files(rows(header, cells))) == watts


def test_the_metadata_of_a_data_set_is_no_meter_file(read_files):
    files = {"a.csv": rows("localminute,dataid,air1", "7,2"), "metadata.csv": rows("since,dataid,area", "7,900")}
    assert firsts(read_files(files)) == {"7 air1": 2000}


@pytest.mark.parametrize("name", ["nr", "outlet", "Steckdose"])
def test_numbered_meters_that_take_turns_are_not_averaged(read_files, name):
    lines = [f"2021-05-14 00:0{minute},{meter},{meter * 50}" for minute in range(5) for meter in (1, 2)]
    assert firsts(read_files([f"time,{name},watts", *lines])) == {f"{name.lower()} 1": 50, f"{name.lower()} 2": 100}


def test_tables_under_one_another_are_channels_if_they_cover_the_same_times(read_files):
    phases = ["Phase A", *rows("Time, Wh", "1"), "", "Phase B", *rows("Time, Wh", "2")]
    assert firsts(read_files(phases)) == {"meter Phase A": 60, "meter Phase B": 120}
    joined = ["Saved on Friday", *rows("Time, Wh", "1"), "Saved on Saturday", *rows("Time, Wh", "2", "2021-05-15")]
    assert list(read_files(joined).days["meter"]) == ["2021-05-14", "2021-05-15"]


def test_tables_side_by_side_must_agree_on_their_times(read_files):
    def beside(day):
        return ["time,oven,time,tv", *(f"2021-05-14 00:0{m},1,2021-05-{day} 00:0{m},2" for m in range(5))]

    assert firsts(read_files(beside(14))) == {"oven": 1, "tv": 2}
    with pytest.raises(BadInput, match="different times in columns 1 and 3"):
        read_files(beside(15))


@pytest.mark.parametrize("clock", [lambda minute: f"06:0{minute}", lambda minute: (360 + minute) / 1440])
def test_a_spreadsheets_day_number_goes_with_its_column_of_times(read_files, clock):
    watts = read_files(["Date,Time,oven", *(f"44330,{clock(m)},{m + 1}" for m in range(5))]).watts()
    assert watts[360:365].tolist() == [1, 2, 3, 4, 5]


def test_day_numbers_alone_are_not_averaged_into_one_minute(read_files):
    with pytest.raises(BadInput, match="no times of day"):
        read_files(["Date,oven", *(f"44330,{watts}" for watts in range(5))])


def test_a_household_or_channel_is_one_however_its_rows_spell_it(read_files):
    spelt = ["1,tv", "1.0,TV", "1.00E+00,tv.", "1,\uff54v"]
    lines = [f"2021-05-14 00:0{m},{key},5" for m, first in enumerate(spelt) for key in (first, "2.0,tv")]
    result = read_files(["time,house,appliance,watts", *lines])
    assert {name: np.nansum(result.watts(name)) for name in result.days} == {"house 1 tv": 20, "house 2 tv": 20}
    assert firsts(read_files(rows("time,tv,TV", "(1.5),2-"))) == {"tv column 2": -1.5, "TV column 3": -2}
