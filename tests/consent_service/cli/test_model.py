import io
import json
from xml.etree import ElementTree

import pandas as pd
import pytest
from click.testing import CliRunner

from consent_service.cli import main
from tests.support.decisions import study

DECISIONS, PEOPLE = study(40)


def consent(*arguments):
    return CliRunner().invoke(main, ["model", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    DECISIONS.to_csv(folder / "decisions.csv", index=False)
    PEOPLE.to_csv(folder / "people.csv", index=False)
    options = "--people", folder / "people.csv", "--epochs", 100, "-o", folder / "model"
    trained = consent("train", folder / "decisions.csv", *options)
    assert "1,280 decisions of 40 people (40 with survey answers)" in trained.stdout
    return folder


def predicted(files, rows, *options):
    result = consent("predict", files / "model", rows, *options)
    return pd.read_csv(io.StringIO(result.stdout))


def test_a_person_is_known_only_through_people_and_history(files):
    rows = files / "decisions.csv"
    unknown = predicted(files, rows)
    assert unknown.drop(columns="probability").equals(DECISIONS)
    assert unknown.groupby(["purpose", "data_field"])["probability"].nunique().max() == 1

    def accuracy(table):
        return ((table["probability"] >= 0.5) == (table["decision"] == "allow")).mean()

    surveyed = predicted(files, rows, "--people", files / "people.csv")
    assert (
        accuracy(unknown) < accuracy(surveyed) < accuracy(predicted(files, rows, "--history", rows))
    )


def test_rows_need_no_decision_and_may_be_all_new(files, tmp_path):
    rows = tmp_path / "rows.csv"
    rows.write_text("Note;Purpose;Data field;Subject;probability\nhi;Train a robot;voice;;7\n")
    (row,) = predicted(files, rows).to_dict("records")
    assert list(row) == ["Note", "Purpose", "Data field", "Subject", "probability"]
    assert 0 < row["probability"] < 1
    rows.write_text("subject,purpose,data_field\n")
    assert predicted(files, rows).empty


def test_evaluate_repeats_the_study_on_the_files_own_folds(tmp_path):
    DECISIONS.assign(fold_person=DECISIONS.index < 640).to_csv(tmp_path / "d.csv", index=False)
    options = "--study", "--epochs", 12, "--rank", 2, "--json", "-o", tmp_path / "plots"
    report = json.loads(consent("evaluate", tmp_path / "d.csv", *options).stdout)
    found = {result["model"]: result for result in report["results"]}
    assert {"order 4", "rank 17", "linear SVM", "polynomial SVM", "without category"} <= set(found)
    assert found["always allow"]["false_allow_rate"] == 1
    assert found["linear SVM"]["log_loss"] < found["always allow"]["log_loss"]
    assert "By rank" in ElementTree.parse(tmp_path / "plots/rank.svg").getroot().itertext()


def test_evaluate_skips_a_protocol_with_nothing_to_hide(tmp_path):
    DECISIONS.query("purpose == 'Find shops'").to_csv(tmp_path / "d.csv", index=False)
    table = consent("evaluate", tmp_path / "d.csv", "--epochs", 5, "-o", tmp_path).stdout
    assert "Known person" in table and "after 5 chosen questions" in table
    assert "New purpose" not in table


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (DECISIONS.assign(decision="deny"), "every decision is deny"),
        (DECISIONS.assign(decision="perhaps"), "row 2"),
        (DECISIONS.drop(columns="subject"), "subject"),
    ],
)
def test_a_bad_file_gets_one_line_and_writes_no_model(table, cause, tmp_path):
    table.to_csv(tmp_path / "bad.csv", index=False)
    result = consent("train", tmp_path / "bad.csv", "-o", tmp_path / "model")
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1 and "bad.csv" in line and cause in line
    assert not (tmp_path / "model").exists()
