#!/usr/bin/python3
"""Gives scripts/peers/repeat.py kept runs whose scores are known, and reads its verdict."""

import copy
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/peers/repeat.py"
PROGRAM = os.environ["RIDGELINE_PROGRAM"]


class RepeatTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        command = [PROGRAM, "run", "transfer", "--case", "upload-pinned", "--case", "download-pinned"]
        command += ["--preset", "quick", "--set", "size=4KiB", "--no-history", "--json", "-"]
        cls.template = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def keep(self, name, upload, download=10):
        run = copy.deepcopy(self.template)
        for row, value in zip(run["results"], (upload, download), strict=True):
            if value is None:
                row.update(value=None, low=None, high=None, status="wrong")
            else:
                row.update(value=value, low=value * 0.999, high=value * 1.001)
        (self.folder / f"{name}.json").write_text(json.dumps(run))

    def repeat(self, *arguments):
        command = [sys.executable, "-B", SCRIPT, "--program", PROGRAM, "--keep", self.folder, "--preset", "quick"]
        done = subprocess.run([*command, *arguments], capture_output=True, text=True, check=False)
        self.assertNotIn("suite took", done.stdout)
        return done.returncode, done.stdout + done.stderr

    def test_close_runs_agree_and_a_slow_window_is_named(self):
        self.keep("run-1", 100)
        self.keep("run-2", 101)
        self.keep("run-3", 100.5)
        self.keep("window", 100.5, download=9.7)
        status, printed = self.repeat("--runs", "3")
        self.assertEqual(status, 0, printed)
        self.assertIn("| transfer upload-pinned | 100.5 | 1.0% | +0.0% | 0 |", printed)
        self.assertIn("The runs agree within 2% on 2 of 2 cases\n", printed)
        self.assertIn("The window agrees within 2% on 1 of 2 cases; not on transfer download-pinned\n", printed)

    def test_a_slow_first_run_is_a_regression_from_the_others(self):
        self.keep("run-1", 90)
        self.keep("run-2", 100)
        self.keep("run-3", 100)
        status, printed = self.repeat("--runs", "3", "--no-window")
        self.assertEqual(status, 1, printed)
        self.assertIn("on 1 of 2 cases; not on transfer upload-pinned\n", printed)
        self.assertIn("Regressions in the 6 ordered pairs of runs: 2,", printed)
        self.assertIn("They are in transfer\n", printed)

    def test_the_windows_half_written_history_is_not_read(self):
        self.keep("run-1", 100)
        self.keep("shown", 101)
        (self.folder / "ridgeline").symlink_to(PROGRAM)
        window = self.folder / "ridgeline-gui"
        window.write_text(
            '#!/bin/sh\nmkdir -p "$XDG_DATA_HOME/ridgeline/history" && cd "$XDG_DATA_HOME/ridgeline/history"\n'
            f"printf '{{' >.pending.json; cp '{self.folder}/shown.json' .done; mv .done run.json; exec sleep 600\n"
        )
        window.chmod(0o755)
        status, printed = self.repeat("--runs", "1", "--program", self.folder / "ridgeline")
        self.assertEqual(status, 0, printed)
        self.assertIn("| transfer upload-pinned | 100 | 0.0% | +1.0% | 0 |", printed)

    def test_a_missing_score_is_no_agreement(self):
        self.keep("run-1", None)
        self.keep("run-2", 100)
        status, printed = self.repeat("--runs", "2", "--no-window")
        self.assertEqual(status, 1, printed)
        self.assertIn("| transfer upload-pinned | 100 | a score is missing |  | 1 |", printed)

    def test_runs_of_another_kind_are_refused_and_left_alone(self):
        self.keep("run-1", 100)
        file = self.folder / "run-1.json"
        quick = file.read_text()
        elsewhere = quick.replace(self.template["results"][0]["device_id"], "another")
        for text, preset, cause in (
            (quick, "full", "is a quick run"),
            (elsewhere, "quick", "is not a run of"),
            (quick[:100], "quick", "is no result file"),
        ):
            file.write_text(text)
            status, printed = self.repeat("--preset", preset)
            self.assertEqual(status, 1)
            self.assertIn(f"{file} {cause}", printed)
            self.assertEqual(file.read_text(), text)


if __name__ == "__main__":
    unittest.main()
