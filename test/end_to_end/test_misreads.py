"""Ordinary files that could give a confident wrong answer are read rightly, or named with their cause."""
import base64
import bz2
import gzip
import io
import json
import quopri
import struct
import tarfile

from evidence import log_line, task_log, zipped
from program import ProgramTest, findings, outcome

LOG = task_log()
EVENTS = "SELECT time, kind FROM events ORDER BY time, kind"
SOURCE_DDL = 'CREATE TABLE "SHOP"."CRATES" ("ID" NUMBER PRIMARY KEY, "TAG" VARCHAR2(9));\n'
TARGET_DDL = "CREATE TABLE [SHOP].[CRATES]([ID] [int] NOT NULL PRIMARY KEY, [TAG] [varchar](9))\nGO\n"


class Counts(ProgramTest):
    def answer(self, counts):
        return self.json("why", self.save("t.log", LOG), "--source-count", self.save("c.csv", counts))

    def test_partitions_add_up(self):
        answer = self.answer("owner,table_name,partition_name,rows\nSHOP,CRATES,P1,400\nSHOP,CRATES,P2,400\n")
        self.assertEqual(findings(answer, "short-load")[0]["values"]["source"], 800)

    def test_a_repeated_line_is_one_count(self):
        answer = self.answer("table,count\nSHOP.CRATES,640\nSHOP.CRATES,640\n")
        self.assertEqual((outcome(answer, "short-load"), answer["coverage"]["unread"]), ("ruled_out", []))

    def test_lines_that_may_not_add_up_are_not_used(self):
        for counts in ("table,day,count\nSHOP.CRATES,2025-03-10,640\nSHOP.CRATES,2025-03-11,640\n",
                       "table,partition_number,rows\nSHOP.CRATES,1,640\nSHOP.CRATES,1,640\n",
                       "SHOP.CRATES,700\nSHOP.CRATES,600\n"):
            with self.subTest(counts):
                answer = self.answer(counts)
                self.assertEqual(outcome(answer, "short-load"), "cannot_tell")
                self.assertIn("SHOP.CRATES has 2 counts", answer["coverage"]["unread"][0]["reason"])

    def test_one_count_that_cannot_be_read_keeps_the_check_open(self):
        answer = self.answer("table,count\nSHOP.CRATES,640\nSHOP.LIDS,1.23457E+11\n")
        self.assertEqual(outcome(answer, "short-load"), "cannot_tell")
        self.assertEqual([(one["file"], one["line"]) for one in answer["coverage"]["unread"]], [("c.csv", 3)])
        self.assertEqual(outcome(answer, "detach-attach"), "ruled_out")


class Rows(ProgramTest):
    def one_by_one(self, rows):
        answer = self.json("why", self.save("t.log", LOG), "--rows", self.save("rows.csv", rows))
        return answer["suspect"]["rows"], findings(answer, "one-by-one")[0]["relation"]

    def test_a_schema_column_is_part_of_the_name(self):
        for heading in "schema", "OWNER":
            for schema, relation in ("SHOP", "during"), ("ATTIC", "elsewhere"):
                rows = f"{heading},table,key,time\n{schema},CRATES,ID=1,2025-03-11 09:10:20\n"
                self.assertEqual(self.one_by_one(rows), (1, relation))

    def test_a_repeated_row_is_one_row(self):
        lines = "SHOP.CRATES,ID=1,2025-03-11 09:10:20\n" * 3 + "SHOP.CRATES,ID=2,2025-03-11 09:10:20\n"
        self.assertEqual(self.one_by_one("table,key,time\n" + lines)[0], 2)


class Definitions(ProgramTest):
    def unique_keys(self, target):
        return outcome(self.json("why", self.save("t.log", LOG), "--source-ddl", self.save("a.sql", SOURCE_DDL),
                                 "--target-ddl", self.save("b.sql", target), "--table", "SHOP.CRATES"),
                       "multiple-unique-keys")

    def test_no_cut_inside_a_key_rules_it_out(self):
        self.assertEqual(self.unique_keys(TARGET_DDL + "CREATE INDEX [IX] ON [SHOP].[CRATES] ([TAG])"), "ruled_out")
        for key in ("CREATE UNIQUE INDEX [UX] ON [SHOP].[CRATES] ([TAG])",
                    "ALTER TABLE [SHOP].[CRATES] ADD CONSTRAINT [UQ] UNIQUE ([TAG])"):
            for length in range(11, len(key), 3):
                with self.subTest(key[:length]):
                    self.assertNotEqual(self.unique_keys(TARGET_DDL + key[:length]), "ruled_out")


class Documents(ProgramTest):
    def test_each_is_named_near_the_top_with_what_to_do(self):
        headers = "From: dba@example.com\nMime-version: 1.0\ncontent-transfer-encoding: {}\n\n"
        page = "<!DOCTYPE html>\n<html><body><pre>\n" + LOG.replace("'", "&#39;") + "</pre></body></html>"
        documents = {
            "a saved mail": [headers.format("Quoted-Printable").encode() + quopri.encodestring(LOG.encode()),
                             b"From - Tue Mar 11\n" + headers.format("base64").encode()
                             + base64.encodebytes(LOG.encode())],
            "a web page": [page, page.encode("utf-16"), "\ufeff" + page],
            "a PDF": [b"%PDF-1.7\n"],
        }
        for called, contents in documents.items():
            for content in contents:
                with self.subTest(content[:30]):
                    top = self.text("why", self.save("t.log", LOG), self.save("sent", content)).split("\n\n")[0]
                    self.assertIn("Input: sent: " + called, top)
                    self.assertIn(called, self.run_program("why", "sent", exit_code=2).stderr)

    def test_8_bit_text_after_utf_16_stops_the_reading_there(self):
        lines = LOG.splitlines(keepends=True)
        for page in "utf-16", "utf-16-be":
            joined = self.save("t.log", "".join(lines[:4]).encode(page) + "".join(lines[4:]).encode())
            answer = self.json("why", joined, exit_code=3)
            self.assertEqual(answer["coverage"]["unread"][0]["line"], 5)
            self.assertIn("8-bit text was added", answer["coverage"]["unread"][0]["reason"])
            self.assertNotIn("ruled_out", [outcome(answer, rule) for rule in ("one-by-one", "detach-attach")])

    def test_japanese_in_utf_16_is_not_taken_for_8_bit_text(self):
        log = LOG + log_line("11:00:02", "SORTER", "W", "あいうえおかきくけこさしすせそたちつてと……上の行")
        self.assertEqual(self.rows("SELECT status FROM sources", self.save("t.log", log.encode("utf-16"))), [["read"]])

    def test_search_results_from_paths_with_blanks(self):
        wanted = self.rows(EVENTS, self.save("t.log", LOG))
        for prefix in r"C:\Program Files\Qlik\logs\reptask_A.log:", "old logs/reptask_A - Copy.log:{n}:":
            hits = "".join(prefix.format(n=n) + line for n, line in enumerate(LOG.splitlines(keepends=True), 1))
            self.assertEqual(self.rows(EVENTS, self.save("hits.txt", hits)), wanted)


class Archives(ProgramTest):
    def complaint(self, name, content):
        return self.run_program("why", self.save("t.log", LOG), self.save(name, content), exit_code=3).stderr

    def test_parts_are_called_parts(self):
        package = zipped({"a.log": task_log("OTHER", 50)})
        for name, part in (("p.zip.001", package[:600]), ("p.zip.002", package[600:]),
                           ("p.z01", b"PK\x07\x08" + package[:600]), ("p.tar.gz.001", gzip.compress(package)[:600])):
            self.assertIn("one part of a split archive", self.complaint(name, part))
        self.assertIn("last part of a split", self.text("why", "t.log", self.save("p.zip", package[600:])))
        self.assertEqual(self.rows("SELECT status FROM sources", self.save("whole.zip.001", package)), [["read"]])

    def test_deflate64_is_named_and_the_other_members_are_read(self):
        package = bytearray(zipped({"big.log": LOG, "small.log": task_log("OTHER")}))
        for signature, offset in (b"PK\x03\x04", 8), (b"PK\x01\x02", 10):
            struct.pack_into("<H", package, package.index(signature) + offset, 9)
        self.assertIn("Deflate64", self.complaint("p.zip", bytes(package)))
        self.assertEqual(self.rows("SELECT status FROM sources", "p.zip", exit_code=3), [["failed"], ["read"]])

    def test_a_file_that_failed_keeps_a_survey_open_until_more_is_sent(self):
        case = "--case", "c.db"
        self.text("ingest", *case, self.save("t.log", LOG), self.save("p.zip.002", b"\x01\x02"), exit_code=3)
        self.assertEqual(outcome(self.json("why", *case), "detach-attach"), "cannot_tell")
        self.assertEqual(outcome(self.json("why", *case, "--at", "2025-03-11 10:00"), "detach-attach"), "ruled_out")
        answer = self.json("why", *case, self.save("b.log", task_log("B")))
        self.assertEqual(outcome(answer, "detach-attach"), "ruled_out")

    def test_what_will_pass_a_limit_is_refused_before_most_of_it_is_parsed(self):
        buffer = io.BytesIO()
        with tarfile.open(fileobj=buffer, mode="w:gz") as crowd:
            for number in range(5000):
                crowd.addfile(tarfile.TarInfo(f"n{number}"))
        listed = self.rows("SELECT count(*) FROM sources", self.save("t.log", LOG),
                           self.save("p.tgz", buffer.getvalue()), "--limit", "archive-members=4000", exit_code=3)
        self.assertLess(listed[0][0], 2100)
        line = log_line("11:00:02", "SORTER", "V", "Waiting")
        swollen = self.save("b.bz2", bz2.compress(LOG.encode()) + bz2.compress(line.encode() * 9000) * 400)
        [[records]] = self.rows("SELECT records FROM sources", swollen, "--limit", "expansion-ratio=1000", exit_code=3)
        self.assertLess(records * len(line), 4 << 20)


class Overlaps(ProgramTest):
    def test_lines_that_two_exports_share_count_once(self):
        wanted = self.rows(EVENTS, self.save("t.log", LOG))
        records = [LOG.splitlines(keepends=True)[n] for n in (0, 1, *range(4, 12))]
        for name, files in {"each filtered": [records[:3] + records[4:], records[3:5] + records[6:]],
                            "a banner and a later part": [records[:7], records[:1] + records[4:]],
                            "joined": [records[:7] + records[2:]]}.items():
            with self.subTest(name):
                for number, lines in enumerate(files):
                    self.save(f"{name}/{number}.log", "".join(lines))
                self.assertEqual(self.rows(EVENTS, name), wanted)

    def test_another_tasks_same_line_is_its_own(self):
        other = task_log("OTHER").replace("00007216", "00009999").splitlines(keepends=True)[4:]
        other[1:1] = [log_line(f"08:00:0{n}", "SORTER", "W", f"Oddity {n}").replace("7216", "9999")
                      for n in range(4, 8)]
        query = "SELECT count(*) FROM events WHERE text LIKE 'Switch back%'"
        self.assertEqual(self.rows(query, self.save("t.log", LOG), self.save("u.log", "".join(other))), [[2]])

    def test_a_table_exported_twice_has_each_row_once_and_true_repeats_survive(self):
        heading = "TASK_NAME,TABLE_OWNER,TABLE_NAME,ERROR_TIME,STATEMENT,ERROR\n"
        rows = [f"CRATES_SYNC,SHOP,CRATES,2025-03-11 09:0{n}:00,"
                f"DELETE FROM [SHOP].[CRATES] WHERE [ID]={n},0 rows affected\n" for n in (0, 1, 2, 2, 3, 4, 5)]
        files = self.save("a.csv", heading + "".join(rows[:5])), self.save("b.csv", heading + "".join(rows[:0:-1]))
        self.assertEqual(self.rows("SELECT (SELECT count(*) FROM events), count(*) FROM changes", *files), [[7, 7]])


class Secrets(ProgramTest):
    def test_only_harmless_endpoint_settings_keep_their_values(self):
        settings = {"$type": "KafkaSettings", "brokers": "bus1.example.com:9092", "port": 9092, "useSSL": "true",
                    "walletPin": "Hush1", "credentials": 'Hush2"x', "signingMaterial": ["Hush3==", {"part": "Hush4"}],
                    "rdkafkaProperties": "acks=0;ssl.key.pem=Hush5;Hush6=="}
        export = {"cmd.replication_definition": {
            "databases": [{"name": "BUS", "role": "TARGET", "db_settings": settings, "description": "Kept"}],
            "tasks": [{"task": {"name": "T", "target_names": ["BUS"]}}]}}
        for indent in None, 2:
            file = self.save("task.json", json.dumps(export, indent=indent))
            stored = self.text("sql", "SELECT raw FROM records", file, "--format", "jsonl")
            self.assertNotIn("Hush", stored)
            for kept in "KafkaSettings", "bus1.example.com", "true", "Kept":
                self.assertIn(kept, stored)
            self.assertEqual(self.rows("SELECT value FROM settings WHERE name = 'kafka_acks'", file), [["0"]])


class Budget(ProgramTest):
    def test_a_rule_past_its_steps_costs_only_itself(self):
        stops = "".join(log_line(f"10:{n // 60:02}:{n % 60:02}", "TARGET_APPLY", "E", f"ORA-00060: deadlock {n}")
                        for n in range(2000))
        result = self.run_program("why", self.save("t.log", LOG + stops), "--limit", "sql-steps=20000",
                                  "--format", "json", exit_code=3)
        answer = json.loads(result.stdout)
        self.assertIn("rule task-error: the query ran past", result.stderr)
        self.assertEqual((outcome(answer, "task-error"), outcome(answer, "load-count-mismatch")),
                         ("cannot_tell", "found"))
