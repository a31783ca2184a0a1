"""A stored case: users' own rules and patterns, cases linked by another version, and other SQLite clients."""
import hashlib
import re
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

from program import IS_UNDER_WINE, ROOT, SAMPLES, ProgramTest, findings

QUEUE_LOG = "2025-03-11T08:00:00 [SORTER ]W: Queue q7 of table 'SHOP'.'ORDERS' is full\n"


def documented_example(marker):
    blocks = re.findall(r"```toml\n(.*?)```", (ROOT / "docs" / "writing-rules.md").read_text(), re.S)
    return next(block for block in blocks if marker in block)


class CaseFile(ProgramTest):
    def save_documented_rule(self, old="", new=""):
        self.save("mine/patterns.toml", documented_example("[[message]]"))
        self.save("mine/rule.toml", documented_example('id = "queue-full"').replace(old, new))

    def test_a_users_pattern_and_rule_apply_to_a_stored_case_and_stay_in_it(self):
        self.text("ingest", "--case", "c.db", self.save("a.log", QUEUE_LOG))
        self.assertEqual(self.rows("SELECT kind FROM events", "--case", "c.db"), [["unknown.warning"]])
        self.save_documented_rule()
        self.text("rules", "test", "queue-full", "--rules", "mine")
        self.text("why", "--case", "c.db", "--rules", "mine")
        [finding] = findings(self.json("why", "--case", "c.db"), "queue-full")
        self.assertEqual(finding["summary"], "Queue q7 of SHOP.ORDERS was full at 2025-03-11 08:00:00.")

    def test_a_rule_that_could_never_fire_is_refused_and_not_stored(self):
        self.text("ingest", "--case", "c.db", self.save("a.log", QUEUE_LOG))
        before = (self.folder / "c.db").read_bytes()
        for old, new, remedy in (("'queue.full'", "'queue.ful'", "queue.full"), ("->> 'queue'", "->> 'queeu'", "queue"),
                                 ("{queue}", "{queeu}", "queue"), ("WHERE kind", "WHERE knid", "no such column"),
                                 ('"delayed"', '"delayd"', "delayed"), ("ruled_out", "ruledout", "ruled_out")):
            with self.subTest(new):
                self.save_documented_rule(old, new)
                error = self.run_program("why", "--case", "c.db", "--rules", "mine", exit_code=2).stderr
                self.assertIn("rule.toml", error)
                self.assertIn(remedy, error)
                self.assertEqual((self.folder / "c.db").read_bytes(), before)

    def test_every_view_opens_in_a_plain_client_and_the_file_is_private(self):
        self.text("ingest", "--case", "c.db", SAMPLES)
        # Wine shows the rights of a file's one user as those of the owner and the group.
        self.assertEqual(stat.S_IMODE((self.folder / "c.db").stat().st_mode) & (0o7 if IS_UNDER_WINE else 0o177), 0)
        with closing(sqlite3.connect(self.folder / "c.db")) as db:
            views = [name for name, in db.execute("SELECT name FROM sqlite_schema WHERE type = 'view'")]
            views = set(views) - {"gg_failures", "gg_warnings"}  # These are internal, and look errors up.
            filled = {name for name in views if db.execute(f"SELECT * FROM {name}").fetchall()}
        self.assertLessEqual({"sources", "events", "spans", "loads", "runs", "changes", "settings"}, filled)

    def test_a_case_linked_by_another_version_is_answered_unchanged_and_keeps_the_users_tables(self):
        self.text("ingest", "--case", "c.db", SAMPLES / "detach")
        wanted = self.json("why", "--case", "c.db")
        with closing(sqlite3.connect(self.folder / "c.db")) as db:
            db.executescript("UPDATE meta SET value = 'older' WHERE name IN ('catalog', 'link'); DROP VIEW runs;"
                             "DELETE FROM raw_occurrence WHERE from_catalog; CREATE TABLE mine AS SELECT 7 AS n")
        before = (self.folder / "c.db").read_bytes()
        self.assertEqual(self.json("why", "--case", "c.db"), wanted)
        self.assertEqual((self.folder / "c.db").read_bytes(), before)
        self.text("ingest", "--case", "c.db", SAMPLES / "detach")
        self.assertEqual(self.json("why", "--case", "c.db"), wanted)
        self.assertEqual(self.rows("SELECT n FROM mine", "--case", "c.db"), [[7]])

    def test_a_large_files_hash_is_that_of_its_bytes(self):
        content = "".join(f"2025-03-11T08:00:00 [SORTER ]V: {n} {'-' * 2000}\n" for n in range(5000))
        self.assertEqual(self.rows("SELECT sha256, records FROM sources", self.save("a.log", content)),
                         [[hashlib.sha256(content.encode()).hexdigest(), 5000]])

    def save_large_log(self, middle=""):
        generator = ROOT / "test" / "bench" / "generate_task_log.py"
        subprocess.run([sys.executable, "-B", generator, "verbose", "7", "a.log"], cwd=self.folder, check=True)
        text = (self.folder / "a.log").read_text()
        half = text.index("\n0000", len(text) // 2) + 1
        return self.save("a.log", text[:half] + middle + text[half:])

    def test_a_large_log_gives_one_answer_with_or_without_a_case_at_any_thread_count(self):
        inputs = self.save_large_log(), self.save("b.log", (self.folder / "a.log").read_bytes().replace(b"\n", b"\r\n"))
        self.text("ingest", "--case", "c.db", *inputs)
        for question in ([], ["--table", "LEASE.LEASE_LEASE0", "--key", "ID=7E57AB1E5EED0042CAFE"]):
            stored = self.json("why", "--case", "c.db", *question)
            self.assertTrue(findings(stored, "one-by-one"))
            for threads in (1, 3):
                self.assertEqual(self.json("why", *inputs, *question, "--threads", threads), stored)

    def test_rules_on_two_threads_give_the_answer_of_one_and_report_the_same_faults(self):
        generator = ROOT / "test" / "bench" / "generate_task_log.py"
        subprocess.run([sys.executable, "-B", generator, "events", "3.2", "a.log"], cwd=self.folder, check=True)
        # The second thread starts from the end of the alphabet.
        self.save("mine/z.toml", 'id = "z-overflow"\ntitle = "Z"\neffect = "lost"\ncertainty = "lead"\n'
                                 'match = "SELECT file, line FROM events WHERE abs(-9223372036854775807 - seq)"\n')
        self.text("ingest", "--case", "c.db", "a.log", SAMPLES / "detach", "--rules", "mine")
        self.assertGreater(self.rows("SELECT count(*) FROM events", "--case", "c.db")[0][0], 20_000)
        for question in (["--at", "2025-03-11T08:07:00", "--table", "ORDERS"], ["--limit", "sql-steps=50000"]):
            one, two = (self.run_program("why", "--case", "c.db", "--format", "json", *question, "--threads", threads,
                                         exit_code=3) for threads in (1, 2))
            self.assertIn("detach-attach", one.stdout)
            self.assertIn("z-overflow", one.stderr)
            self.assertEqual((two.stdout, two.stderr), (one.stdout, one.stderr))

    def test_only_a_large_verbose_case_keeps_its_matches_and_each_addition_renews_them(self):
        head = "00000011: 2025-06-02T08:00:01 [SORTER ]I:  "
        self.save("a.log", f"{head}Start collecting changes for table id = 7\n" * 200_000 +
                  f"{head}Applying UPDATES one-by-one for table 'DOCK'.'BERTH' (7)\n")
        self.text("ingest", "--case", "c.db", "a.log")
        self.assertEqual(self.rows("SELECT count(*) FROM kept_match", "--case", "c.db"), [[0]])
        with closing(sqlite3.connect(self.folder / "c.db")) as db:
            db.executescript("UPDATE source SET records = 20 * (records + 1000)")  # As if it had verbose lines too.
        self.text("ingest", "--case", "c.db")
        self.assertEqual(self.rows("SELECT count(*) FROM kept_row WHERE c1 = 'DOCK.BERTH'", "--case", "c.db"), [[1]])
        self.assertIn("detached", self.text("ingest", "--case", "c.db", SAMPLES / "detach"))
        self.assertEqual(self.json("why", "--case", "c.db")["findings"],
                         self.json("why", "a.log", SAMPLES / "detach")["findings"])

    def test_events_keep_the_types_that_clients_map_by(self):
        self.text("ingest", "--case", "c.db", SAMPLES / "detach")
        with closing(sqlite3.connect(self.folder / "c.db")) as db:
            types = dict(db.execute("SELECT name, type FROM pragma_table_info('events')"))
        self.assertEqual({types[name] for name in ("line", "seq", "local_us", "utc_us", "table_id")}, {"INTEGER"})
        self.assertEqual({types[name] for name in ("kind", "severity", "target_table", "attrs")}, {"TEXT"})

    def test_a_fault_deep_in_a_large_log_stops_it_at_one_place_at_any_thread_count(self):
        log = self.save_large_log("2025-06-02T06:01:00 [SORTER ]V: Rows:\n" + "  one of many\n" * 2000)
        seen = [self.rows("SELECT status, lines, sha256 FROM sources", log, "--limit", "record-bytes=10000",
                          "--threads", threads, exit_code=3) for threads in (1, 2, 4)]
        self.assertEqual(seen[0][0][0], "partial")
        self.assertEqual(seen, seen[:1] * 3)
