"""Runs the built program in a scratch folder, as a user would."""
import json
import os
import subprocess
import tempfile
import tomllib
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("LOSTROW", ROOT / "build" / "lostrow")).resolve()
SAMPLES = ROOT / "sample_logs"
IS_UNDER_WINE = "LOSTROW_WINDOWS" in os.environ
posix_only = unittest.skipIf(IS_UNDER_WINE, "it tests POSIX itself")


def question_of(story):
    """The arguments in a sample's .toml file, with the files among them made absolute."""
    return [SAMPLES / word if (SAMPLES / word).is_file() else word
            for word in tomllib.loads(story.read_text())["arguments"]]


def findings(answer, rule):
    return [finding for finding in answer["findings"] if finding["rule"] == rule]


def outcome(answer, rule):
    return next(check["outcome"] for check in answer["checks"] if check["rule"] == rule)


class ProgramTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="lostrow-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def save(self, name, content):
        """Writes text or bytes under the scratch folder, and returns the name to pass."""
        target = self.folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def run_program(self, *arguments, exit_code=0, environment=None, **popen):
        result = subprocess.run([PROGRAM, *map(str, arguments)], cwd=self.folder, capture_output=True, timeout=300,
                                encoding="utf-8", env=os.environ | (environment or {}), **popen)
        self.assertEqual(result.returncode, exit_code, result.stderr)
        return result

    def text(self, *arguments, **options):
        return self.run_program(*arguments, **options).stdout

    def json(self, *arguments, **options):
        return json.loads(self.text(*arguments, "--format", "json", **options))

    def rows(self, query, *arguments, **options):
        return [list(row.values()) for row in self.json("sql", query, *arguments, **options)]
