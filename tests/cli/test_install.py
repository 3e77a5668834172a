import subprocess

import pytest


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_another_project_finds_the_installed_library(program, root, tmp_path):
    prefix = tmp_path / "prefix"
    output_of("cmake", "--install", program.path.parent, "--prefix", prefix)
    assert output_of(prefix / "bin/glassforge", "--version") == program.run("--version").stdout

    output_of("cmake", "-S", root / "examples/cpp", "-B", "user", f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", "user")
    modulus = float(output_of("user/stiffness", "Cu50Zr50").split()[1])
    expected = program.table("predict", "Cu50Zr50")["youngs_modulus_GPa"][0]
    assert modulus == pytest.approx(expected, rel=1e-5)
