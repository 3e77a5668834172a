"""Reports, opened in a real browser that cannot reach the network."""

import html
import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

GLASS = Path(__file__).resolve().parents[2] / "examples/glass.data"
QUICK = "--potential zhou2004 --output run --threads 1"
COMMANDS = {
    "predict": "predict Cu50Zr50 Pd40Ni40P20",
    "design": "design --maximize yield --minimize price --elements Fe,Co,B --step 2",
    "map-binary": "map Cu Zr",
    "map-ternary": "map Zr Cu Al --step 5",
    "screen": "screen --count 2000",
    "explain": "explain Zr55Cu30Al10Ni5",
    "evaluate": "evaluate alloys.csv --split random",
    "quench": f"quench Cu50Zr50 --atoms 200 --cooling-rate 1e14 {QUICK}",
    "pull": f"pull glass.data --temperature 300 --strain-rate 5e10 --relax-time 1 {QUICK}",
    "curve": "curve curve.csv",
    "structure": "structure glass.data",
    "regress": "regress samples.csv --responses y --folds 3",
}

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")


def write_inputs():
    random = np.random.default_rng(1)
    shutil.copy(GLASS, "glass.data")
    copper = np.arange(30, 70)
    formulas = [f"Cu{share}Zr{100 - share}" for share in copper]
    modulus = 60 + copper / 2 + random.normal(size=40)
    pd.DataFrame({"formula": formulas, "E": modulus}).to_csv("alloys.csv", index=False)
    strain = np.linspace(0, 0.2, 400)
    curve = {"strain": strain, "stress_GPa": np.minimum(80 * strain, 1.6)}
    pd.DataFrame(curve).to_csv("curve.csv", index=False)
    samples = {"a": copper, "b": random.normal(size=40), "y": modulus}
    pd.DataFrame(samples).to_csv("samples.csv", index=False)


def drawn_page(program, *arguments):
    """The report's data, and its body once the scripts have run without a word to the console."""
    done = program.run(*arguments, "--report", "page.html")
    assert done.returncode == 0, done.stderr
    browser = subprocess.run(
        [
            "chromium",
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--disable-background-networking",
            "--disable-component-update",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            "--enable-logging=stderr",
            "--window-size=1300,900",
            f"--user-data-dir={Path('browser').resolve()}",
            "--dump-dom",
            Path("page.html").resolve().as_uri(),
        ],
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert [line for line in browser.stderr.splitlines() if "CONSOLE" in line] == []
    data = re.search(r'id="report-data">(.*?)</script>', browser.stdout)[1]
    return json.loads(data), browser.stdout.rpartition("</script>")[2]


@pytest.mark.parametrize("name", COMMANDS)
def test_every_chart_is_drawn(program, name):
    write_inputs()
    data, body = drawn_page(program, *COMMANDS[name].split())
    figures = body.split("<figure")[1:]
    assert len(figures) == len(data["charts"]) > 0
    for figure in figures:
        assert re.search(r'class="(point|js-line|hm)"', figure), figure[:200]
    record = dict(data["record"])
    assert record["Command"].startswith("glassforge " + COMMANDS[name].split()[0])
    assert record["Version"] in program.run("--version").stdout


def test_names_stay_text(program):
    name = "</script><b>bold</b><img src=x onerror=console.log(1)>"
    write_inputs()
    file = Path(f"{name}.csv")
    file.parent.mkdir(parents=True)
    pd.read_csv("samples.csv").rename(columns={"a": name}).to_csv(file, index=False)
    data, body = drawn_page(program, "regress", file, "--responses", "y", "--folds", "3")
    assert "<img" not in re.sub(r'"[^"]*"', "", body)
    assert f">{html.escape(name)}</text>" in body
    assert dict(data["record"])["Input"].startswith(str(file))


def test_an_earlier_report_is_kept(program):
    Path("page.html").write_text("mine")
    assert "--overwrite" in program.refused("predict", "Cu50Zr50", "--report", "page.html")
    assert Path("page.html").read_text() == "mine"
