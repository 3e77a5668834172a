"""`data fetch`, against a server on the loopback interface and a local copy."""

import re
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import unquote

import pandas as pd
import pytest


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        body = self.server.files.get(Path(unquote(self.path)).name, b"no such table")
        fault = self.server.fault if self.server.faulty in self.path else None
        self.send_response(404 if fault == "missing" else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(
            {"cut": body[: len(body) // 2], "corrupt": b"#" + body[1:]}.get(fault, body)
        )

    def log_message(self, *args):
        pass


@pytest.fixture
def mirror(monkeypatch):
    server = HTTPServer(("127.0.0.1", 0), Mirror)
    server.files, server.requests, server.fault, server.faulty = {}, [], None, ""
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("GLASSFORGE_MIRROR", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield server
    server.shutdown()
    server.server_close()


def cached():
    return {path.name for path in Path("cache").rglob("*") if path.is_file()}


FAULTS = [("cut", "cannot download"), ("corrupt", "wrong checksum"), ("missing", "404")]


@pytest.mark.parametrize(("fault", "cause"), FAULTS)
def test_a_bad_transfer_leaves_nothing(program, mirror, fault, cause):
    mirror.fault = fault
    done = program.run("data", "fetch", "--output", "all.csv")
    assert done.returncode == 1
    assert cause in done.stderr
    assert cached() == set()
    assert not Path("all.csv").exists()


@pytest.mark.parametrize(("fault", "cause"), FAULTS)
def test_a_second_fetch_finishes_the_first(program, mirror, shared, fault, cause):
    mirror.files = {path.name: path.read_bytes() for path in (shared / "data/alloys").glob("*/*")}
    mirror.fault, mirror.faulty = fault, "EM.csv"
    assert cause in program.run("data", "fetch").stderr
    assert cached() == {"Training dataset", "ALL_data_grouped_processed.xlsx"}

    mirror.fault = None
    assert len(program.table("data", "fetch")) == 6
    assert len(mirror.requests) == 7
    sources = pd.read_csv(shared / "data/sources.csv").head(6)
    pinned = "/" + sources.github_repo + "/" + sources.commit + "/" + sources.path_in_repo
    assert set(map(unquote, mirror.requests)) == set(pinned)


def test_a_changed_or_missing_local_copy_is_refused(program):
    Path("copy").mkdir()
    assert "holds no 'Training dataset'" in program.refused("data", "fetch", "--from", "copy")
    Path("copy/Training dataset").write_text("edited")
    assert "wrong checksum" in program.refused("data", "fetch", "--from", "copy")
    assert cached() == set()


def test_a_local_copy_brings_its_potentials(program, shared):
    shutil.copytree(shared / "data/alloys", "copy")
    Path("copy").chmod(0o755)
    shutil.copy(shared / "data/potentials/ZrCu.lammps.eam", "copy")
    program.table("data", "fetch", "--from", "copy", "--output", "all.csv")
    assert "ZrCu.lammps.eam" in cached()
    assert "--overwrite" in program.refused("data", "fetch", "--output", "all.csv")


def by_composition(table):
    def key(formula):
        parts = re.findall(r"([A-Z][a-z]?)([\d.]+)", formula)
        return " ".join(f"{symbol}{float(share) + 1e-4:.1f}" for symbol, share in sorted(parts))

    return table.groupby(table.formula.map(key)).first()


def test_the_merged_table_agrees_with_an_independent_one(program, shared):
    ours = program.table("data", "fetch", "--from", shared / "data", "--table", "measurements")
    theirs = by_composition(pd.read_csv(shared / "benchmark/alloys.csv"))
    both = theirs.join(by_composition(ours).add_suffix("_ours"), how="inner")
    assert len(both) > 0.99 * len(theirs)
    for column in ours.columns[1:11]:
        ratio = (both[column + "_ours"] / both[column]).dropna()
        assert len(ratio) > 0.88 * theirs[column].count(), column
        assert ratio.between(0.99, 1.01).mean() > 0.97, column
    assert (both.glass == both.glass_ours).sum() > 0.99 * theirs.glass.count()

    ours = ours.set_index("formula")
    assert ours.Tg_K["Zr60Cu17Al10Ni10Ta3"] == pytest.approx(407 + 273.15)
    assert not ours.youngs_modulus_GPa["Zr57Cu20Al10Ni8Ag5"] > 120
    assert ours.glass["Co25Cr25Fe25Ni25"] == "not_bulk"
    assert ours.yield_strength_GPa[ours.glass == "not_bulk"].count() == 0
    assert "doi:" in ours.sources["Cu50Zr50"]
