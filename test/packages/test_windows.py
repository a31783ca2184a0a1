"""What only Windows has, as far as Wine shows it. scripts/check-packages sets Wine up."""
import os
import pty
import select
import shutil
import sqlite3
import subprocess
import time
import tty
from contextlib import closing, suppress
from pathlib import Path

from common import BUILT, LOG, archive_of_foreign_names, built_json, sample_questions
from program import PROGRAM, SAMPLES, ProgramTest

DEVICES = Path(os.environ["WINEPREFIX"]) / "dosdevices"


def wait_for(path):
    deadline = time.monotonic() + 60
    while not path.exists() and time.monotonic() < deadline:
        time.sleep(0.05)


class Windows(ProgramTest):
    def mount(self, device):
        (DEVICES / device).parent.mkdir(parents=True, exist_ok=True)
        (DEVICES / device).symlink_to(self.folder)
        self.addCleanup((DEVICES / device).unlink)

    def on_console(self, *arguments, typed=b""):
        """As the only program in a console of its own."""
        screen, terminal = pty.openpty()
        tty.setraw(terminal)
        with subprocess.Popen([PROGRAM, *arguments], cwd=self.folder, stdin=terminal, stdout=terminal, stderr=terminal,
                              env=os.environ | {"TERM": "xterm"}, start_new_session=True) as process:
            os.close(terminal)
            shown = b""
            with suppress(OSError):
                while select.select([screen], [], [], 30)[0]:
                    shown += os.read(screen, 4096)
                    if typed and b"window" in shown:
                        typed = typed[os.write(screen, typed):]
                process.kill()
        os.close(screen)
        return process.returncode, shown.decode()

    def test_every_sample_gives_the_json_that_linux_gives(self):
        for question in sample_questions():
            with self.subTest(question[0].name):
                self.assertEqual(self.json("why", *question), built_json(self.folder, "why", *question))

    def test_a_case_moves_both_ways_and_needs_no_new_linking(self):
        self.text("ingest", "--case", "windows.db", SAMPLES / "detach")
        built_json(self.folder, "ingest", "--case", "linux.db", SAMPLES / "detach")
        self.assertEqual(self.json("why", "--case", "linux.db"), built_json(self.folder, "why", "--case", "windows.db"))
        digests = "SELECT value FROM meta WHERE name IN ('link', 'catalog') ORDER BY name"
        with closing(sqlite3.connect(self.folder / "windows.db")) as db:
            self.assertEqual([[value] for value, in db.execute(digests)], self.rows(digests, "--case", "linux.db"))

    def test_names_in_any_script_come_through(self):
        arguments = "sources", self.save("данные 𝔸/paquet é.zip", archive_of_foreign_names())
        self.assertEqual(self.json(*arguments), built_json(self.folder, *arguments))
        self.text("report", arguments[1], "--case", "данные 𝔸/案件.db", "--title", "Größe", "-o", "данные 𝔸/报告.md")
        self.assertIn("Größe", (self.folder / "данные 𝔸" / "报告.md").read_text())

    def test_drives_shares_and_long_paths_are_read_and_written(self):
        self.mount("q:"), self.mount("unc/files/support")
        deep = "\\".join(["a folder with a rather long name"] * 10)
        for root, inner in (("Q:\\", "a"), ("\\\\files\\support\\", "b"), ("Q:\\", deep),
                            ("\\\\files\\support\\", deep + "\\d"), ("\\\\?\\Q:\\", "e")):
            with self.subTest(root + inner[:20]):
                here = inner.replace("\\", "/")
                self.save(f"{here}/in/logs/t.log", LOG)
                self.save(f"{here}/in/logs/u.log", LOG + b"\n")
                place = root + inner
                self.text("ingest", "--case", place + "\\c.db", place + "\\in\\", place + "\\IN\\logs\\U.*")
                self.assertEqual(self.rows("SELECT file FROM sources", "--case", place + "\\c.db"),
                                 [["in/logs/t.log"], ["in/logs/u.log"], ["u.log"]])
                self.text("batch", place + "\\in", "--out", place + "\\out\\new")
                self.assertTrue((self.folder / here / "out/new/reports/logs.html").is_file())

    def test_pipes_carry_every_byte(self):
        packed = archive_of_foreign_names() + b"\x1a\r\n"
        arguments = "sql", "SELECT file, sha256, char(10) FROM sources", "-", "--format", "csv"
        self.assertEqual(*(subprocess.run([program, *arguments], input=packed, capture_output=True, check=True).stdout
                           for program in (PROGRAM, BUILT)))

    def test_a_log_that_its_task_holds_open_is_read(self):
        self.save("t.log", LOG)
        with subprocess.Popen(["wine", "cmd", "/c", "(echo.>held& pause) >> t.log"], cwd=self.folder,
                              stdin=subprocess.PIPE) as task:
            wait_for(self.folder / "held")
            self.assertEqual(self.rows("SELECT status FROM sources", "t.log"), [["read"]])
            self.assertIsNone(task.poll())

    def test_a_console_gets_colour_and_every_letter(self):
        log = self.save("t.log", LOG + "2025-03-11T09:00:00 [SORTER ]E: Größe очередь\n".encode())
        status, shown = self.on_console("search", "очередь", log)
        self.assertEqual(status, 0)
        self.assertIn("Größe", shown)
        self.assertRegex(shown, r"\[[\d;]+m.*очередь")

    def test_a_dropped_package_opens_as_a_page(self):
        self.mount("q:")
        opener = r'cmd /c copy "%1" Q:\opened.tmp && ren Q:\opened.tmp opened.html'
        for key, value in (r"HKCR\.html", "recorded"), (r"HKCR\recorded\shell\open\command", opener):
            subprocess.run(["wine", "reg", "add", key, "/ve", "/d", value, "/f"], check=True, capture_output=True)
        shutil.make_archive(self.folder / "R&D case", "zip", SAMPLES / "detach")
        self.assertEqual(self.on_console("Q:\\R&D case.zip")[0], 0)
        wait_for(self.folder / "opened.html")
        self.assertIn("R&amp;D case.zip</title>", (self.folder / "opened.html").read_text())

    def test_a_dropped_file_that_is_no_log_leaves_the_reason_on_the_screen(self):
        self.mount("q:")
        self.save("notes.txt", "Call them back on Monday.\n")
        status, shown = self.on_console("Q:\\notes.txt", typed=b"\r")
        self.assertEqual(status, 2, shown)
        self.assertRegex(shown, "(?s)notes.txt.*Enter")
