"""Plans for `tempqa train`."""

import pytest

from tempqa import InputError
from tempqa.train.plan import read_plan


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "must have"),
        ("wordings = []", "out of the plan"),
        ("[[questions]]\nids = '1'", "needs a file"),
        ("[[questions]]\nfile = 'q.jsonl'\nsize = 1", "unknown key"),
        ("[[questions]]\nfile = 'q.jsonl'\nsample = 0", "over 0"),
    ],
)
def test_a_fault_in_a_plan_is_named(tmp_path, text, cause):
    (tmp_path / "plan.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_plan([str(tmp_path / "plan.toml")], None, print)
