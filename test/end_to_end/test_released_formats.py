"""A case file of each released format opens, whole. Never make a fixture again: that would test nothing."""
import hashlib
import lzma
import sqlite3
from contextlib import closing

from program import ROOT, ProgramTest, findings

SOURCES = [["dbvisit", 7, 340], ["goldengate", 5, 92], ["openedge", 4, 101], ["replicate", 6, 242]]
CHANGES = [["dbvisit", 41], ["goldengate", 2], ["openedge", 41]]
RECORDS_SHA256 = "41f6f93d8f724028752230d169ac289ea0d323faf3a1704095c83fe56219b997"


class Format1(ProgramTest):
    FIXTURE = "format-1.db.xz"

    def setUp(self):
        super().setUp()
        self.stored = lzma.decompress((ROOT / "test" / "fixtures" / self.FIXTURE).read_bytes())
        self.case = "--case", self.save("c.db", self.stored)

    def check_contents(self):
        self.assertEqual(self.rows("SELECT product, count(*), sum(records) FROM sources WHERE status = 'read' "
                                   "GROUP BY 1", *self.case), SOURCES)
        text = self.text("sql", "SELECT file, line, time, severity, code, raw FROM records", *self.case,
                         "--format", "jsonl")
        self.assertEqual(hashlib.sha256(text.encode()).hexdigest(), RECORDS_SHA256)
        self.assertEqual(self.rows("SELECT product, count(*) FROM changes GROUP BY 1", *self.case), CHANGES)
        self.assertEqual(self.rows("SELECT kind, value FROM facts", *self.case),
                         [["source_count", "1500000"], ["note", "The warehouse was resized"]])
        self.assertEqual(len(self.json("search", "reattached", "--word", *self.case)), 1)
        answer = self.json("why", *self.case, "--table", "SALES.ORDERS", "--at", "2025-03-11T13:07Z")
        self.assertEqual([found["relation"] for found in findings(answer, "detach-attach")], ["during"])
        self.assertEqual(findings(answer, "short-load")[0]["values"]["missing"], 17790)
        self.assertEqual(findings(answer, "queue-full")[0]["table"], "SHOP.ORDERS")

    def test_questions_leave_it_unchanged(self):
        self.check_contents()
        self.assertEqual((self.folder / "c.db").read_bytes(), self.stored)

    def test_it_is_whole_after_an_update_in_place(self):
        events = "SELECT file, line, time, kind, severity, attrs FROM events WHERE format = 'plog' ORDER BY 1, 2, 4"
        with closing(sqlite3.connect(self.folder / "c.db")) as db:
            before = [list(row) for row in db.execute(events)]
        self.text("ingest", *self.case)
        self.check_contents()
        with closing(sqlite3.connect(self.folder / "c.db")) as db:
            self.assertGreater(db.execute("PRAGMA user_version").fetchone()[0], 1)
            self.assertTrue(before)
            self.assertEqual([list(row) for row in db.execute(events)], before)


class Format2(Format1):
    FIXTURE = "format-2.db.xz"


class WrittenByTheFirstRelease(ProgramTest):
    def test_it_opens_whole_and_its_own_rule_still_fires(self):
        stored = lzma.decompress((ROOT / "test" / "fixtures" / "written-by-0228f49.db.xz").read_bytes())
        case = "--case", self.save("c.db", stored)
        text = self.text("sql", "SELECT file, line, time, severity, code, raw FROM records", *case, "--format", "jsonl")
        self.assertEqual(hashlib.sha256(text.encode()).hexdigest(),
                         "b33df155f252f62cc074e1081461d8f27291ca352b2842a713224c6e66bf7c98")
        self.assertEqual(self.rows("SELECT product, count(*) FROM changes GROUP BY 1", *case),
                         [*CHANGES, ["oracle", 5], ["replicate", 1]])
        self.assertEqual(self.rows("SELECT kind, value FROM facts", *case), [["source_count", "1500000"]])
        found = {finding["rule"] for finding in self.json("why", *case)["findings"]}
        self.assertLessEqual({"abend", "apply-conflict", "detach-attach", "own-start", "resume-position-gap",
                              "rows-rejected", "transaction-skipped"}, found)
        self.assertEqual((self.folder / "c.db").read_bytes(), stored)
