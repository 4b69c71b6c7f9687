import pytest

from tests.support.mysql import VERSIONS, running_mysql


@pytest.fixture(scope="module", params=VERSIONS)
def version(request):
    return request.param


@pytest.fixture(scope="module")
def mysql(version, tmp_path_factory):
    with running_mysql(version, tmp_path_factory) as server:
        yield server
