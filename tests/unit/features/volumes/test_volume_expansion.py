import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._features.volumes.decisions import (
    Claim,
    Growth,
    Usage,
    as_quantity,
    grown_size,
    in_bytes,
    is_full,
    is_own_file_system,
    is_shrink,
    read_usage,
    too_small,
    wanted_size,
)
from hypothesis import given
from hypothesis import strategies as st

GIB = 1024**3
GROWTH = Growth(threshold_percent=80, step=2 * GIB, limit=9 * GIB)


def claim(requested, capacity=None):
    return Claim("datadir-db-pxc-0", in_bytes(requested), in_bytes(capacity or requested))


@pytest.mark.parametrize(
    ("wanted", "template", "live", "shrinks", "grows"),
    [
        ("6Gi", "6G", claim("6G"), False, True),
        ("6Gi", "6G", claim("6G", "6Gi"), False, False),
        ("6G", "6Gi", claim("6Gi"), True, False),
        ("1.5Gi", "1536Mi", claim("1536Mi"), False, False),
        ("1.5Gi", "1Gi", claim("1Gi"), False, True),
        ("1Gi", "1Gi", claim("1Gi", "10Gi"), False, False),
        # The way back from an expansion that failed, and from a size that was never provided.
        ("1Gi", "1Gi", claim("9Ti", "1Gi"), False, False),
        ("1Gi", "9Ti", claim("1Gi"), False, False),
    ],
)
def test_exact_bytes_are_compared(wanted, template, live, shrinks, grows):
    assert is_shrink(in_bytes(wanted), in_bytes(template), [live]) is shrinks
    assert bool(too_small([live], in_bytes(wanted))) is grows


@pytest.mark.parametrize(("text", "shortest"), [("1.5Gi", "1536Mi"), ("6G", "6G"), ("7", "7")])
def test_sizes_stay_readable(text, shortest):
    assert as_quantity(in_bytes(text)) == shortest


@given(st.integers(1, 2**50), st.sampled_from([1, 1000, 1024, GIB]))
def test_no_byte_is_lost_in_writing(count, unit):
    assert in_bytes(as_quantity(count * unit)) == count * unit


def test_all_claims_follow_the_one_that_grew_but_only_to_the_limit():
    assert wanted_size(GIB, [claim("1Gi"), claim("3Gi", "1Gi")], GROWTH) == 3 * GIB
    assert wanted_size(GIB, [claim("1Gi"), claim("50Gi")], GROWTH) == 9 * GIB
    assert wanted_size(20 * GIB, [claim("3Gi")], GROWTH) == 20 * GIB
    assert wanted_size(GIB, [claim("3Gi")], None) == GIB


@pytest.mark.parametrize(
    ("full", "size"),
    [(claim("1Gi"), 3 * GIB), (claim("1Gi", "4Gi"), 6 * GIB), (claim("8Gi"), 9 * GIB)]
    + [(claim(size), None) for size in ("9Gi", "12Gi")],
)
def test_growth_steps_from_the_real_capacity_up_to_the_limit(full, size):
    assert grown_size([full], GROWTH) == size


def test_fullness():
    assert is_full(Usage(80, 20), GROWTH)
    assert not is_full(Usage(79, 21), GROWTH)
    assert is_own_file_system(claim("1Gi"), Usage(GIB - 9, 1))
    assert not is_own_file_system(claim("1Gi"), Usage(90 * GIB, GIB))


@pytest.mark.parametrize(
    ("output", "usage"),
    [
        (
            "Filesystem 1024-blocks Used Available Capacity Mounted on\n"
            "nas:/a b 1000 700 250 74% /var/lib/mysql\n",
            Usage(700 * 1024, 250 * 1024),
        ),
        ("Filesystem 1024-blocks Used Available Capacity Mounted on\n", None),
        ("", None),
    ],
)
def test_reading_df(output, usage):
    assert read_usage(output) == usage
