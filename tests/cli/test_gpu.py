"""--device cuda without a card. With one, tools/check_gpu.sh does the rest."""

from pathlib import Path

import pytest

STUDY = """
potential = "zhou2004"
samples = 2
[composition]
Cu = [36, 64]
Zr = "balance"
[size]
atoms = 200
[quench]
cooling_rate_K_per_s = 1e14
[test]
temperature_K = 300
strain_rate_per_s = 3e10
"""
COMMANDS = {
    "energy": "energy GLASS --potential zhou2004",
    "md": "md GLASS --potential zhou2004 --ensemble nve --steps 10 --output out",
    "quench": "quench Cu50Zr50 --potential zhou2004 --atoms 200 --output out",
    "cost": "quench Cu50Zr50 --potential zhou2004 --atoms 200 --dry-run",
    "pull": "pull GLASS --potential zhou2004 --temperature 300 --output out",
    "study": "study run study.toml --output out",
}


@pytest.mark.parametrize("name", COMMANDS)
def test_without_a_card_nothing_falls_back_to_the_cpu(program, root, monkeypatch, name):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "-1")
    Path("study.toml").write_text(STUDY)
    glass = root / "examples/glass.data"
    words = [glass if word == "GLASS" else word for word in COMMANDS[name].split()]
    message = program.refused(*words, "--device", "cuda")
    assert "--device cuda: " in message and "--device cpu" in message
    assert not list(Path().glob("out/**/thermo.csv"))


def test_double_precision_is_for_the_cpu(program, root):
    words = ["energy", root / "examples/glass.data", "--potential", "zhou2004"]
    message = program.refused(*words, "--device", "cuda", "--precision", "double")
    assert "--precision double" in message
