"""The script that lists stored binlogs, against the lab's stores."""

import os
import subprocess
from urllib.parse import quote

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._features.binlogs.manifests.gap_marks import (
    WRITE,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.restore.decisions.survey import (
    read_survey,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.restore.manifests.survey import (
    SURVEY,
    survey_arguments,
)

from lab import stores
from tests.support.stores import put

OLD, NEW = (f"{digit * 8}-71ca-11e1-9e33-c80aa9429562" for digit in "12")
SST_INFO = "full.sst_info/sst_info.00000000000000000000"


def run(lab, kind, script, *arguments, **changes):
    own = {
        "AZURE_ENDPOINT": f"{lab.url('azurite')}/{stores.AZURE_ACCOUNT}",
        "AZURE_STORAGE_ACCOUNT": stores.AZURE_ACCOUNT,
        "AZURE_ACCESS_KEY": stores.AZURE_KEY,
    }
    if kind == "s3":
        own = {"ACCESS_KEY_ID": stores.S3_ACCESS_KEY, "SECRET_ACCESS_KEY": stores.S3_SECRET_KEY}
    variables = own | {f"BINLOG_{name}": value for name, value in own.items()}
    if kind == "s3":
        variables |= dict.fromkeys(("S3_BUCKET", "BINLOG_S3_BUCKET_URL"), stores.BUCKET)
        variables |= dict.fromkeys(("ENDPOINT", "BINLOG_S3_ENDPOINT"), lab.url("s3"))
    return subprocess.run(
        ["bash", "-c", script, "test", *arguments],
        env={"PATH": os.defpath} | variables | changes,
        capture_output=True,
        text=True,
        check=False,
    )


def survey(lab, kind, folder, until=None, **changes):
    source = {"destination": f"{kind}://{stores.BUCKET}/{folder}/full"}
    place = f"{stores.BUCKET}/{folder}/"
    binlogs = {"storage_type": kind, kind: {"bucket": place, "container": place}}
    small_pages = SURVEY.replace("page=1000", "page=10")
    return run(lab, kind, small_pages, *survey_arguments(source, binlogs, until), **changes)


@pytest.mark.parametrize("kind", ["s3", "azure"])
def test_a_listing_goes_through_all_its_pages(lab, namespace, kind):
    folder, histories = f"{namespace}/a b&é", [f"{n:08}{OLD[8:]}" for n in range(12)]
    paths = (quote(f"/{stores.BUCKET}/{folder}/binlog_1_{history}_0_5") for history in histories)
    assert run(lab, kind, WRITE, *paths).returncode == 0

    found = read_survey(survey(lab, kind, folder).stdout)

    assert [span.history for span in found.spans] == histories
    assert found.history == ""


def test_the_bundled_collectors_binlogs_count_from_the_backup_on(lab, namespace):
    put(lab, f"{namespace}/{SST_INFO}", f"[sst]\ngalera-gtid={OLD}:14\nbinlog-gtid=7-7-10\n")
    for name in (f"1_{OLD}_0_9", f"2_{OLD}_9_12", f"3_{OLD}_15_20", f"4_{NEW}_0_3"):
        put(lab, f"{namespace}/binlog_{name}", "events")

    found = read_survey(survey(lab, "s3", namespace).stdout)

    assert found[:4] == (OLD, 14, "7", 10)
    assert found.spans == ((OLD, 10, 12, 2), (OLD, 16, 20, 3), (NEW, 1, 3, 4))


def test_of_perconas_binlogs_those_around_the_target_are_read(lab, namespace):
    put(lab, f"{namespace}/{SST_INFO}", f"XBSTCK01\x01Esst_info\x7f[sst]\ngalera-gtid={OLD}:14\n")
    put(lab, f"{namespace}/binlog_1800000001_000001_{'f' * 32}", "events")
    for n in range(1, 14):
        name = f"binlog_{1800000000 + n}_{n:06}_{'f' * 32}-gtid-set"
        put(lab, f"{namespace}/{name}", f"{OLD}:{n}1-{n + 1}0,\n{NEW}:{n}")

    found = read_survey(survey(lab, "s3", namespace, until=1800000013).stdout)

    assert found[:4] == (OLD, 14, "", 0)
    assert (found.runs(OLD), found.runs(NEW)) == ([(31, 140)], [(3, 13)])


def test_a_store_that_refuses_is_not_taken_to_be_empty(lab, namespace):
    result = survey(lab, "s3", namespace, BINLOG_SECRET_ACCESS_KEY="wrong")
    assert result.returncode == 1
    assert "cannot list" in result.stderr
    assert "end" not in result.stdout
