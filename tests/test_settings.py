import datetime

import pytest

from tempqa import InputError
from tempqa.settings import load_settings


def test_a_pipeline_is_laid_over_the_default_and_as_of_over_both():
    assert load_settings("tempqa-wd").today == (2021, 3, 1)
    assert load_settings("tempqa-wd").candidates == load_settings().candidates
    assert load_settings("tempqa-wd", datetime.date(1999, 2, 3)).today == (1999, 2, 3)
    assert load_settings(as_of="1999").today == (1999, 12, 31)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("treshold = 0.5", "unknown key 'treshold'"),
        ("[time]\nteenager = [13, 19]", "unknown key 'time'"),
        ("threshold = 2", "from 0 to 1"),
        ("teenager = [19, 13]", "two ages"),
        ('as_of = "2021-02-30"', "28 days"),
        ("threshold =", "line 1|end of document"),
    ],
)
def test_a_bad_pipeline_file_is_refused(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text, encoding="utf-8-sig")
    with pytest.raises(InputError, match=cause):
        load_settings(tmp_path / "mine.toml")
