from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._spec.duration import (
    format_duration,
    parse_duration,
)
from ansible_collections.pxc.k8s.plugins.module_utils._spec.quantity import (
    QuantityError,
    canonical_quantity,
    parse_quantity,
)
from ansible_collections.pxc.k8s.plugins.module_utils._spec.schedule import parse_schedule
from hypothesis import given
from hypothesis import strategies as st

from tests.support.quantities import SPELLINGS


@pytest.mark.parametrize(
    ("text", "amount"), [("500m", "0.5"), ("2Gi", 2**31), ("1e3", 1000), ("1E", 10**18)]
)
def test_amounts(text, amount):
    assert parse_quantity(text) == Decimal(amount)


@pytest.mark.parametrize("text", ["", "1GB", "1K", "Gi", "1 Gi", "1e999", "NaN", True, "-1"])
def test_not_quantities(text):
    with pytest.raises(QuantityError):
        canonical_quantity(text)


@pytest.mark.parametrize(("given", "stored"), SPELLINGS)
def test_canonical_spelling(given, stored):
    assert canonical_quantity(given) == stored


@given(st.decimals(0, 10**6, places=3), st.sampled_from(["", "m", "k", "G", "Ki", "Gi", "e3"]))
def test_canonical_spelling_keeps_the_amount(number, suffix):
    text = f"{number}{suffix}"
    assert parse_quantity(canonical_quantity(text)) == parse_quantity(text)


@given(st.integers(0, 10**9))
def test_durations_survive_formatting(seconds):
    duration = timedelta(seconds=seconds)
    assert parse_duration(format_duration(duration)) == duration


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("@weekly", "2025-01-05 00:00"),
        ("30 2 ? * MON-FRI", "2025-01-01 02:30"),
        ("CRON_TZ=Asia/Tokyo 0 12 * * *", "2025-01-01 03:00"),
        ("0 0 * JUL WED", "2025-07-02 00:00"),
    ],
)
def test_schedules(text, first):
    fires = next(parse_schedule(text).after(datetime(2025, 1, 1, tzinfo=UTC)))
    assert fires == datetime.fromisoformat(f"{first}Z")


@pytest.mark.parametrize(
    "text",
    [
        "* * * *",
        "0 * * * * *",
        "0 0 L * *",
        "0 0 * * 7",
        "0 0 30 2 *",
        "@every 1h",
        "TZ=Mars @daily",
    ],
)
def test_not_schedules(text):
    with pytest.raises(ValueError, match=r"cron|time zone"):
        parse_schedule(text)
