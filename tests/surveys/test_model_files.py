import io

import pytest

from surveys.model_files import open_decisions, open_rows, read_people
from surveys.tables import TableError


def file(text):
    return io.BytesIO(text.encode())


def decisions(*rows):
    with open_decisions(file("\n".join(["Decision;Subject;Purpose;Data Field", *rows]))) as records:
        return list(records.rows)


@pytest.mark.parametrize(
    ("allow", "deny"),
    [("Allow", "DENY"), ("yes", "no"), ("TRUE", "false"), ("1.0", "0"), ("granted", "denied")],
)
def test_spellings_of_a_decision(allow, deny):
    rows = decisions(f"{allow};a; Ads ;Age", f"{deny};a;Ads;Name")
    assert [(row.fields["purpose"], row.allowed) for row in rows] == [("Ads", True), ("Ads", False)]


@pytest.mark.parametrize("cell", ["maybe", "-1", "2", ""])
def test_an_unclear_decision_names_its_row_and_column(cell):
    with pytest.raises(TableError, match="row 3, column 'Decision'"):
        decisions("yes;a;Ads;Age", f"{cell};a;Ads;Name")


def test_rows_to_predict_keep_their_cells():
    with open_rows(file("note,subject,purpose,data_field\nkeep me ,,Ads,Age\n")) as records:
        assert [row.cells for row in records.rows] == [["keep me ", "", "Ads", "Age"]]


def test_people_have_numbers_and_labels_and_no_blanks():
    people = read_people(file("Subject;Age Band;trust;school\n01;2;3,5;PhD\n02;n/a;;\n"))
    assert people == {"01": {"age_band": 2, "trust": 3.5, "school": "PhD"}, "02": {}}


@pytest.mark.parametrize("cell", ["inf", "-Infinity", "1e999", "about 3.5", "4+"])
def test_a_garbled_number_is_refused_among_numbers_and_is_a_label_among_labels(cell):
    with pytest.raises(TableError, match=r"row 3, column 'Trust'.*not a number"):
        read_people(file(f"subject,Trust\na,1\nb,{cell}\nc,2\n"))
    assert read_people(file(f"subject,age\na,18-24\nb,{cell}\nc,2\n"))["b"] == {"age": cell}


def test_a_person_with_two_different_rows_is_refused():
    with pytest.raises(TableError, match=r"row 3.*earlier row"):
        read_people(file("subject,trust\na,1\na,2\n"))


def test_a_no_break_space_is_a_space():
    with open_rows(file("subject,purpose,data_field\na,Mesure\xa0: visites,Âge\n")) as records:
        assert next(records.rows).fields["purpose"] == "Mesure : visites"
