"""A real Virtuoso on loopback. By hand: python tests/virtuoso.py FOLDER [RDF_FILE...]"""

import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

_INI = """
[Database]
DatabaseFile = virtuoso.db
ErrorLogFile = virtuoso.log
TransactionFile = virtuoso.trx
xa_persistent_file = virtuoso.pxa
TempStorage = TempDatabase
[TempDatabase]
DatabaseFile = virtuoso-temp.db
TransactionFile = virtuoso-temp.trx
[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
DirsAllowed = .
NumberOfBuffers = {buffers}
MaxDirtyBuffers = {dirty}
CheckpointInterval = 0
MaxOptimizeLayouts = 10
ThreadsPerQuery = 1
[HTTPServer]
ServerPort = 127.0.0.1:{http_port}
ServerThreads = 8
[SPARQL]
ResultSetMaxRows = {max_rows}
MaxQueryExecutionTime = 60
MaxQueryCostEstimationTime = 400
"""


def is_installed():
    return bool(shutil.which("virtuoso-t") and shutil.which("isql-vt"))


def require():
    if not is_installed():
        pytest.skip("Virtuoso is absent: apt-get install virtuoso-opensource-7-bin")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Virtuoso:
    """Its SPARQL limits are the ones that it ships with, unless `max_rows` is given."""

    def __init__(self, folder, *, max_rows=10_000, buffers=10_000):
        self._folder, self._sql_port, http_port = Path(folder), free_port(), free_port()
        self.url = f"http://127.0.0.1:{http_port}/sparql"
        self._folder.mkdir(parents=True, exist_ok=True)
        sizes = {"max_rows": max_rows, "buffers": buffers, "dirty": buffers * 3 // 4}
        ini = _INI.format(sql_port=self._sql_port, http_port=http_port, **sizes)
        (self._folder / "virtuoso.ini").write_text(ini)

    def __enter__(self):
        log = self._folder / "output.log"
        with log.open("w") as output:
            self._server = subprocess.Popen(
                ["virtuoso-t", "+foreground"], cwd=self._folder, stdout=output, stderr=output
            )
        for _ in range(1200):
            if "Server online at" in log.read_text():
                return self
            if self._server.poll() is not None:
                break
            time.sleep(0.1)
        self.__exit__()
        raise RuntimeError(f"Virtuoso did not start: {log.read_text()}")

    def __exit__(self, *_):
        self._server.kill()
        self._server.wait()

    def sql(self, statements):
        command = ["isql-vt", f"127.0.0.1:{self._sql_port}", "dba", "dba", f"exec={statements}"]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        assert "*** Error" not in done.stdout + done.stderr, done.stdout + done.stderr
        return done.stdout

    def load(self, graph, *files):
        """Returns the address of an endpoint that has only these files."""
        for file in map(Path, files):
            copy = f"{graph}-{file.name}"
            shutil.copyfile(file, self._folder / copy)
            self.sql(f"ld_add('./{copy}', 'urn:{graph}');")
        self.sql("rdf_loader_run(); checkpoint;")
        assert "\n0 Rows" in self.sql("select * from load_list where ll_error is not null;")
        return f"{self.url}?default-graph-uri=urn:{graph}"


if __name__ == "__main__":
    with Virtuoso(sys.argv[1], buffers=200_000) as server:
        print(server.load("data", *sys.argv[2:]), flush=True)
        time.sleep(24 * 3600)
