"""Whatever goes wrong around lostrow, nothing that was stored is lost. Failing writes are in test/unit/faults."""
import contextlib
import os
import random
import resource
import shutil
import signal
import socket
import sqlite3
import subprocess
import time

from evidence import task_log
from program import IS_UNDER_WINE, PROGRAM, ProgramTest, posix_only


def cap_file_size(size):
    def cap():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    return cap


class Faults(ProgramTest):
    def setUp(self):
        super().setUp()
        self.case = self.folder / "c.db"
        self.run_program("ingest", "--case", "c.db", self.save("old.log", task_log("OLD")))

    def start(self, *arguments, **popen):
        popen = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | popen
        process = self.enterContext(subprocess.Popen([PROGRAM, *arguments], cwd=self.folder, **popen))
        self.addCleanup(process.kill)
        return process

    def start_and_hold(self, *arguments, **popen):
        """Returns once lostrow is reading standard input, which it does inside its transaction."""
        process = self.start(*arguments, "-", stdin=subprocess.PIPE, **popen)
        process.stdin.write(task_log("HELD", oddities=8000).encode())  # Far more than a pipe holds.
        process.stdin.flush()
        return process

    def content(self):
        with contextlib.closing(sqlite3.connect(self.case)) as db:
            self.assertEqual(db.execute("PRAGMA integrity_check").fetchall(), [("ok",)])
            return db.execute("SELECT file, records, (SELECT count(*) FROM events e WHERE e.file = s.file) "
                              "FROM sources s ORDER BY 1").fetchall()

    def test_a_kill_at_any_moment_leaves_the_old_case_or_the_new(self):
        ingest = ["ingest", "--case", "c.db", self.save("new.log", task_log("NEW", oddities=3000))]
        old = self.content()
        shutil.copy(self.case, self.folder / "old.db")
        started = time.monotonic()
        self.run_program(*ingest)
        duration, new = time.monotonic() - started, self.content()
        moments = random.Random(1)
        for _ in range(8):
            shutil.copy(self.folder / "old.db", self.case)
            process = self.start(*ingest)
            time.sleep(moments.uniform(0.2, 1) * duration)
            process.kill()
            process.wait()
            self.run_program("sources", "--case", "c.db")
            self.assertIn(self.content(), [old, new])
            self.run_program(*ingest)
            self.assertEqual(self.content(), new)

    def test_a_full_disk_leaves_the_old_case(self):
        old = self.content()
        ingest = ["ingest", "--case", "c.db", self.save("new.log", task_log("NEW", oddities=3000))]
        for size in 5000, self.case.stat().st_size + 5000:
            self.assertIn("c.db", self.run_program(*ingest, exit_code=2, preexec_fn=cap_file_size(size)).stderr)
            self.assertEqual(self.content(), old)
        self.run_program(*ingest)
        self.assertEqual(len(self.content()), 2)

    def test_a_report_is_whole_or_as_it_was(self):
        self.save("out/r.html", "the last report")
        self.run_program("report", "--case", "c.db", "-o", "out/r.html", exit_code=2, preexec_fn=cap_file_size(500))
        self.assertEqual([path.read_text() for path in (self.folder / "out").iterdir()], ["the last report"])

    @posix_only
    def test_a_failed_read_keeps_what_came_before(self):
        ours, theirs = socket.socketpair()
        with ours, theirs:
            ours.sendall(task_log("CUT").encode())
            theirs.send(b"x")  # Closing a socket with data unread resets it, so the read after the log fails.
            ours.close()
            result = self.run_program("ingest", "--case", "c.db", "-", stdin=theirs, exit_code=3)
        self.assertIn("reading failed", result.stderr)
        self.assertEqual(self.rows("SELECT status, records FROM sources WHERE file = 'stdin'", "--case", "c.db"),
                         [["partial", 11]])

    def test_ctrl_c_leaves_nothing_behind(self):
        old = self.content()
        scratch = self.folder / "tmp"
        scratch.mkdir()
        temporary_folder = "WINETMP" if IS_UNDER_WINE else "TMPDIR"
        for arguments in ["why"], ["ingest", "--case", "c.db"]:
            process = self.start_and_hold(*arguments, env=os.environ | {temporary_folder: str(scratch)},
                                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
            process.send_signal(signal.SIGINT)
            self.assertIn(process.wait(60), (-signal.SIGINT, 130))
            self.assertEqual(list(scratch.iterdir()), [])
        self.assertEqual(self.content(), old)

    def test_a_second_ingest_waits_for_the_first(self):
        first = self.start_and_hold("ingest", "--case", "c.db")
        second = self.start("ingest", "--case", "c.db", self.save("second.log", task_log("SECOND")))
        time.sleep(1)
        self.assertIsNone(second.poll())
        first.communicate()
        self.assertEqual(first.returncode, 0)
        complaint = second.communicate()[1].decode()
        if second.returncode != 0:  # On a busy machine it may give up first.
            self.assertIn("another", complaint)
            self.run_program("ingest", "--case", "c.db", "second.log")
        self.assertEqual([row[0] for row in self.content()], ["old.log", "second.log", "stdin"])

    def test_two_ingests_may_both_be_the_first(self):
        self.case.unlink()
        both = [self.start("ingest", "--case", "c.db", self.save(f"{name}.log", task_log(name))) for name in "AB"]
        for process in both:
            complaint = process.communicate()[1]
            self.assertEqual(process.returncode, 0, complaint)
        self.assertEqual([row[0] for row in self.content()], ["A.log", "B.log"])

    def test_a_closed_pipe_is_a_quiet_exit(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for disposition in signal.SIG_DFL, signal.SIG_IGN:
            process = self.start("timeline", "--all", "--case", "c.db", stdout=writer,
                                 preexec_fn=lambda chosen=disposition: signal.signal(signal.SIGPIPE, chosen))
            self.assertEqual(process.communicate()[1], b"")
            self.assertIn(process.returncode, (0, -signal.SIGPIPE))

    def test_what_is_not_a_sound_case_is_refused_and_left_alone(self):
        good = self.case.read_bytes()
        self.save("newer.db", good)
        for name, script in (("newer.db", "PRAGMA user_version = 999"), ("foreign.db", "CREATE TABLE source(x)"),
                             ("wal.db", "PRAGMA journal_mode = WAL; CREATE TABLE t(x)")):
            with contextlib.closing(sqlite3.connect(self.folder / name)) as db:
                db.executescript(script)
        with contextlib.closing(sqlite3.connect(self.case)) as db:
            page = db.execute("PRAGMA page_size").fetchone()[0]
            start = db.execute("SELECT rootpage - 1 FROM sqlite_schema WHERE name = 'block_data'").fetchone()[0] * page
        self.save("cut.db", good[:len(good) // 2])
        self.save("holed.db", good[:start] + bytes(page) + good[start + page:])
        self.save("text.db", task_log())
        self.save("short.db", "x")
        log = self.save("new.log", task_log("NEW"))
        before = {path.name: path.read_bytes() for path in self.folder.iterdir()}
        for name in "newer.db", "foreign.db", "wal.db", "cut.db", "holed.db", "text.db", "short.db":
            with self.subTest(name):
                self.assertIn(name, self.run_program("ingest", "--case", name, log, exit_code=2).stderr)
                self.assertTrue((self.folder / name).read_bytes() == before[name])
        self.assertEqual({path.name for path in self.folder.iterdir()}, set(before))
