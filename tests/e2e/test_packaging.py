"""What `cmake --install` and CPack give, used from outside the checkout."""

import os
import shutil
import subprocess

import pytest
from program import PROGRAM, ROOT, SHOP, require, run

BUILD = PROGRAM.parent


def output(*words, **options):
    done = subprocess.run(words, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_cmake_project_uses_the_installed_library(tmp_path):
    if "CMAKE_BUILD_TYPE:STRING=Release" not in (BUILD / "CMakeCache.txt").read_text():
        pytest.skip("another build's library may need its sanitizers")
    output("cmake", "--install", BUILD, "--prefix", tmp_path / "installed")
    (tmp_path / "installed").rename(tmp_path / "moved")
    shutil.copytree(ROOT / "sims/cpp-expander", tmp_path / "project")
    output(
        "cmake",
        "-G",
        "Ninja",
        "-S",
        "project",
        "-B",
        "build",
        f"-DCMAKE_PREFIX_PATH={tmp_path}/moved",
        cwd=tmp_path,
    )
    output("cmake", "--build", "build", cwd=tmp_path)
    assert output(tmp_path / "build/cpp-expander").startswith("The cluster grows from 0 to 4 nodes")


def test_the_deb_has_the_program_its_completion_and_its_manual_page(tmp_path):
    require("dpkg-deb", "dpkg-shlibdeps")
    output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("*.deb")
    assert "libprotobuf" in output("dpkg-deb", "--field", package, "Depends")
    output("dpkg-deb", "--extract", package, tmp_path / "root")
    usr = tmp_path / "root/usr"

    question = ["plan", "-f", SHOP / "cluster.json.gz"]
    assert output(usr / "bin/kubectl-plimsoll", *question) == run(*question).stdout
    assert "plimsoll explain scale-up" in (usr / "share/man/man1/plimsoll.1").read_text()

    def completions(*words):
        script = 'source "$0"; COMP_WORDS=(plimsoll "$@") COMP_CWORD=$#'
        script += '; _plimsoll; echo "${COMPREPLY[@]}"'
        env = {**os.environ, "PATH": f"{usr}/bin:{os.environ['PATH']}"}
        return output(
            "bash",
            "-c",
            script,
            usr / "share/bash-completion/completions/plimsoll",
            *words,
            env=env,
        ).split()

    assert completions("ex") == ["explain"]
    assert completions("explain", "n") == ["nodes"]
    assert completions("optimize", "-f", "x.json", "--surv") == ["--survive"]
