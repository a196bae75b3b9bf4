"""The C tests in tests/unit, each as one test here."""

import subprocess

from harness import BUILD, Test, add_tests


class Units(Test):
    def check(self, path):
        command = [BUILD / "unit", "-p", path]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=300, check=False)
        self.assertEqual(done.returncode, 0, done.stdout[-3000:] + done.stderr)
        self.assertIn(f"ok 1 {path}", done.stdout)


listing = subprocess.run([BUILD / "unit", "-l"], capture_output=True, text=True, check=True).stdout
add_tests(Units, {word: (word,) for word in listing.split() if word.startswith("/")}, Units.check)
