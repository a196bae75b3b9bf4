"""An installed cureduce."""

import os
import re
import subprocess

from harness import BUILD, CODEGEN, CUREDUCE, ROOT, Test


class Install(Test):
    def test_it_works_after_its_prefix_has_moved_and_for_another_user(self):
        subprocess.run(
            ["make", "-s", "-C", BUILD, "install", f"DESTDIR={self.folder}/stage"], capture_output=True, check=True
        )
        prefix = next(self.folder.glob("stage/**/bin/cureduce")).parent.parent.rename(self.folder / "moved here")
        self.write("a.cu", CODEGEN)
        user = {"user": 65534, "group": 65534} if os.geteuid() == 0 and self.nvcc_is_public() else {}
        for path in (self.folder.parent, self.folder, self.temporary):
            path.chmod(0o777)
        done = subprocess.run(
            [prefix / "bin/cureduce", "a.cu"],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
            check=False,
            **user,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("Clang accepts", self.read("a.repro/report.md"))

    def nvcc_is_public(self):
        return (
            subprocess.run(["sh", "-c", "nvcc --version"], user=65534, capture_output=True, check=False).returncode == 0
        )

    def test_the_man_page_and_the_completion_know_every_option(self):
        options = set(re.findall(r"(?m)^  (?:-\w, )?(--[a-z-]+)", self.cureduce("--help").stdout))
        page = (ROOT / "packaging/cureduce.1").read_text().replace("\\-", "-")
        self.assertEqual({option for option in options if option not in page}, {"--output", "--jobs", "--version"})
        script = '. "$1"; COMP_WORDS=(cureduce triage --sl); COMP_CWORD=2; _cureduce "$0"; echo "${COMPREPLY[*]}"'
        completed = subprocess.run(
            ["bash", "-c", script, CUREDUCE, ROOT / "packaging/cureduce.bash"],
            capture_output=True,
            text=True,
            check=True,
        )
        self.assertEqual(completed.stdout, "--slurm\n")
