"""MySQL on a swapped data directory, where the old tablespaces lie hidden beside the new."""

import os
import shutil
import subprocess

from ansible_collections.pxc.k8s.plugins.module_utils._features.restore.manifests.plan import Plan
from ansible_collections.pxc.k8s.plugins.module_utils._features.restore.manifests.swap import (
    work_directory,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.restore.script_texts import (
    SWAP,
    UNDO,
)


def test_mysql_ignores_the_old_data_until_it_is_put_back(mysql, tmp_path):
    work = work_directory(Plan(name="undo", uid="0123", source={}))
    settings = {"DATA": str(mysql.data), "SCRATCH": str(tmp_path / "scratch"), "WORK": work}

    def restart(change):
        mysql.sql("SHUTDOWN")
        mysql.process.wait()
        change()
        mysql.start()

    def run(script):
        environment = os.environ | settings | {"HEADROOM": "0", "REPLAYS": "0"}
        subprocess.run(["bash", "-c", script], env=environment, check=True)

    mysql.sql("CREATE DATABASE shop", "CREATE TABLE shop.orders (id INT PRIMARY KEY) SELECT 1 id")
    restart(lambda: shutil.copytree(mysql.data, settings["SCRATCH"]))
    mysql.sql("UPDATE shop.orders SET id = 2")

    restart(lambda: run(SWAP))
    assert (mysql.data / work / "old/shop/orders.ibd").exists()
    assert mysql.sql("SELECT id FROM shop.orders") == [(1,)]
    mysql.sql("DROP DATABASE shop")

    restart(lambda: run(UNDO))
    assert mysql.sql("SELECT id FROM shop.orders") == [(2,)]
