"""Each task's state at the end of its logs, in `status`, in a survey and in the batch index."""
import csv
import json

from program import SAMPLES, ProgramTest
from route_logs import DAY, TaskLog, export, gg, gg_abend, gg_reads, gg_start


def morning(task="INV_DW"):
    return TaskLog(task).start("08:00:00").work("09:00:00")


def retry_loop(log, *minutes):
    for minute in minutes:
        log.fail(f"10:{minute:02d}:20", kind="recoverable").retry(f"10:{minute + 5:02d}:00")
    return log


class StatusTest(ProgramTest):
    def status(self, *contents):
        names = [self.save(f"{number}.txt", str(content)) for number, content in enumerate(contents)]
        return {row["task"]: row for row in self.json("status", *names)}

    def state(self, *contents, task="INV_DW"):
        row = self.status(*contents)[task]
        return row["state"], row["since"] and row["since"][11:19]


class Replicate(StatusTest):
    def test_each_way_for_a_log_to_end(self):
        for name, log, expected in (
                ("at work", morning(), ("running", "08:00:00")),
                ("no start", TaskLog().suspend("09:00:00").retry("09:30:00").work("09:31:00"), ("running", "09:30:00")),
                ("stop", morning().stop("10:00:00"), ("stopped", "10:00:00")),
                ("failure", morning().fail("10:00:00"), ("failed", "10:00:00")),
                ("one recoverable error", morning().fail("10:00:00", kind="recoverable"), ("failed", "10:00:00")),
                ("restart", morning().fail("10:00:00").start("10:30:00").work("10:31:00"), ("running", "10:30:00")),
                ("an error, then nothing", morning().say("10:00:00", "E", "ORA-03113: end-of-file"), ("unknown", None)),
                ("an error, then work", morning().say("10:00:00", "E", "ORA-03113").work("10:20:00"),
                 ("running", "08:00:00")),
                ("loop", retry_loop(morning(), 0, 5).fail("10:10:20", kind="recoverable"), ("retrying", "10:00:20")),
                ("loop, cut at a start", retry_loop(morning(), 0, 5), ("retrying", "10:00:20")),
                ("loop that gives up", retry_loop(morning(), 0, 5).fail("10:10:20"), ("failed", "10:00:20")),
                ("loop that ends", retry_loop(morning(), 0, 5).work("10:20:00"), ("running", "10:10:00")),
                ("loop, work, failure", retry_loop(morning(), 0, 5).fail("14:00:00"), ("failed", "14:00:00"))):
            with self.subTest(name):
                self.assertEqual(self.state(log), expected)

    def test_a_failure_begins_with_the_first_error_of_its_cascade(self):
        log = morning().say("09:50:00", "E", "ORA-00060: deadlock").say("09:59:30", "E", "ORA-03113").fail("10:00:00")
        row = self.status(log)["INV_DW"]
        self.assertEqual((row["since"], row["evidence"][0]), (f"{DAY}T09:59:30", {"file": "0.txt", "line": 5}))

    def test_a_long_cascade_of_several_kinds_of_error_is_followed_to_its_start(self):
        log = morning().say("09:20:00", "E", "ORA-00060: deadlock")
        for minute in range(54, 60):
            for tens in range(1, 6):
                log.say(f"09:{minute}:{tens}0", "E", "ORA-03113").say(f"09:{minute}:{tens}5", "E", "The dock is shut")
        self.assertEqual(self.state(log.fail("10:00:00")), ("failed", "09:54:10"))

    def test_the_cause_is_that_of_the_last_failure(self):
        log = morning().fail("09:10:00", "ORA-01653: unable to extend table MART.INVOICES by 8 in tablespace DATA")
        row = self.status(log.start("09:20:00").fail("14:00:00"))["INV_DW"]
        self.assertEqual((row["cause"], row["since"]), ("login", f"{DAY}T14:00:00"))
        self.assertNotIn("01653", row["summary"])

    def test_the_latest_latency_and_its_side(self):
        log = morning()
        for time, source, target in ("09:10:00", 1, 9000), ("09:20:00", 590, 600):
            log.say(time, "T", f"Source latency {source}.00 seconds, Target latency {target}.00 seconds, "
                    f"Handling latency {target - source}.00 seconds", "PERFORMANCE")
        row = self.status(log)["INV_DW"]
        self.assertEqual((row["lag_seconds"], row["lag_side"]), (600, "source"))
        self.assertIn("10 min behind", row["summary"])

    def test_a_reader_is_told_that_its_staging_task_is_down(self):
        rows = self.status(morning(), export("INV_DW", staging="STAGE"), morning("STAGE").fail("10:00:00"))
        self.assertEqual([(task, row["upstream"]) for task, row in rows.items()],
                         [("STAGE", None), ("INV_DW", "STAGE")])
        self.assertIn("STAGE, which feeds it, is down", rows["INV_DW"]["summary"])

    def test_the_status_table_counts_only_if_it_is_newer_in_any_zone(self):
        table = ("SERVER_NAME,TASK_NAME,TASK_STATUS,STATUS_TIME,PENDING_CHANGES,DISK_SWAP_SIZE,TASK_MEMORY\n"
                 "rep1,INV_DW,CHANGE PROCESSING,{},0,0,0\n")
        for time, state in ("2031-04-09 10:00:00", "running"), (f"{DAY} 12:00:00", "failed"):
            self.assertEqual(self.state(morning().fail("10:00:00"), table.format(time))[0], state)

    def test_a_described_dms_task(self):
        def described(status, stop="2031-04-07T13:00:00.120000+02:00", **fields):
            task = {"ReplicationTaskIdentifier": "invoices", "MigrationType": "cdc", "TableMappings": "{}",
                    "Status": status, "ReplicationTaskStats": {"StartDate": 1933315200.5, "StopDate": stop}, **fields}
            return json.dumps({"ReplicationTasks": [task]}, indent=1)
        fault = "Last Error ORA-01017: invalid username/password Stop Reason FATAL_ERROR Error Level FATAL"
        for text, expected in ((described("running", LastFailureMessage=fault), ("running", "08:00:00", None)),
                               (described("stopped", StopReason="Stop Reason NORMAL"), ("stopped", "11:00:00", None)),
                               (described("stopped", StopReason=fault), ("failed", "11:00:00", "login")),
                               (described("failed", 1933000000, LastFailureMessage=fault), ("failed", None, "login"))):
            row = self.status(text)["invoices"]
            self.assertEqual((row["state"], row["since"] and row["since"][11:], row["cause"]), expected)
        newer = described("failed", "2031-04-09T09:00:00Z", ReplicationTaskArn="arn:aws:dms:r:1:task:INV_DW")
        self.assertEqual(self.state(morning(), newer), ("failed", "09:00:00"))
        self.assertEqual(self.json("why", "0.txt", "1.txt", "--task", "invoices")["route"], ["INV_DW"])

    def test_files_with_no_task_say_so(self):
        name = self.save("t.sql", "CREATE TABLE mart.invoices (no NUMBER PRIMARY KEY);\n")
        self.assertEqual(self.json("status", name), [])
        self.assertIn("no task", self.text("status", name))


def info_all(state):
    return ("GGSCI (db1) 1> info all\n\nProgram     Status      Group       Lag at Chkpt  Time Since Chkpt\n\n"
            f"REPLICAT    {state}     RA          00:00:00      00:00:04\n")


def later(time):
    return gg(time, "eb", 1021, "Command received from GGSCI: STATS.")


class GoldenGate(StatusTest):
    def test_restarts_that_abend_are_a_loop_until_they_cease(self):
        log = gg_start("08:00:00", "ra") + gg_abend("10:00:00", "ra")
        log += gg_start("10:02:00", "ra") + gg_abend("10:02:01", "ra")
        self.assertEqual(self.state(log, task="RA"), ("retrying", "10:00:00"))
        self.assertEqual(self.state(log + later("13:00:00"), task="RA"), ("failed", "10:00:00"))

    def test_a_long_silence_is_mentioned_and_a_rollover_ends_it(self):
        rollover = gg("12:59:00", "ea", 1026, "Rolling over remote file ./dirdat/aa000000007.")
        for middle, is_silent in ("", True), (rollover, False):
            row = self.status(gg_start("08:00:00", "ea") + middle + later("13:00:00"))["EA"]
            self.assertEqual((row["state"], "5 h older" in row["summary"]), ("running", is_silent))

    def test_upstream_follows_the_trail(self):
        log = gg_start("08:00:00", "ra") + gg_reads("08:00:01", "ra", "bb")
        rows = self.status(log, *(f"EXTRACT e{n}\nEXTTRAIL ./dirdat/{n}{n}\nTABLE MART.*;\n" for n in "ab"))
        self.assertEqual({task: (row["state"], row["upstream"]) for task, row in rows.items()},
                         {"RA": ("running", "EB"), "EA": ("unknown", None), "EB": ("unknown", None)})

    def test_a_listing_counts_where_it_must_be_newer_than_the_log(self):
        started, abended = gg_start("08:00:00", "ra"), gg_start("08:00:00", "ra") + gg_abend("10:00:00", "ra")
        detail = f"GGSCI (db1) 2> info ra\n\nREPLICAT   RA        Last Started {DAY} 11:00   Status RUNNING\n"
        self.assertEqual(self.state(info_all("ABENDED"), task="RA"), ("failed", None))
        self.assertEqual(self.state(started, info_all("ABENDED"), task="RA"), ("failed", None))
        self.assertEqual(self.state(abended, detail, task="RA"), ("running", "11:00:00"))
        row = self.status(abended, info_all("RUNNING"))["RA"]
        self.assertEqual(row["state"], "failed")
        self.assertIn("nothing shows that this is newer", row["summary"])


class Others(StatusTest):
    def test_dbvisit(self):
        start = "2031/04/07 08:00:00 INFO> Starting process APPLY\n"
        conflict = ("2031/04/07 09:0{}:00 WARN> Conflict 412010000016 on FLEET.TRIPS: ORA-02291: integrity constraint "
                    "(FLEET.FK) violated - parent key not found. Handled as: RETRY\n")
        for rest, expected in (("", ("running", None)),
                               ("".join(map(conflict.format, range(3))), ("retrying", "09:00:00")),
                               ("2031/04/07 09:00:00 FATAL> ERR-11: Apply terminated\n", ("failed", "09:00:00"))):
            self.assertEqual(self.state(start + rest, task="APPLY"), expected)

    def test_every_sample_has_a_task_and_cites_a_line_for_each_state(self):
        for sample in (path for path in SAMPLES.iterdir() if path.is_dir()):
            with self.subTest(sample.name):
                known = [row for row in self.json("status", sample) if row["state"] != "unknown"]
                self.assertTrue(known and all(row["evidence"] for row in known))


class Survey(StatusTest):
    def test_a_task_that_is_down_comes_before_a_routine_warning(self):
        log = self.save("a.log", str(morning().truncate("09:30:00").fail("10:00:00")))
        answer = self.json("why", log)
        self.assertEqual([(f["id"], f["start"][11:], f["ongoing"]) for f in answer["findings"]],
                         [("F1", "10:00:00", True), ("F2", "09:30:00", False)])
        self.assertEqual([(task["state"], task["finding"]) for task in answer["down"]], [("failed", "F1")])
        self.assertRegex(self.text("why", log), r"(?s)Down: +INV_DW failed at .*See\sF1\..* F1 ")
        self.assertIn("INV_DW failed at", self.text("report", log, "-o", "-"))

    def test_a_failure_that_is_over_does_not(self):
        log = morning().truncate("09:30:00").fail("10:00:00").start("10:30:00").work("12:00:00")
        answer = self.json("why", self.save("a.log", str(log)))
        self.assertEqual((answer["findings"][0]["rule"], answer["down"]), ("value-truncated", []))

    def test_a_report_does_not_repeat_the_value_that_stopped_the_task(self):
        log = morning().fail("10:00:00", "Duplicate entry 'zebedee' for key 'PRIMARY'")
        report = self.text("report", self.save("a.log", str(log)), "-o", "-", "--format", "json")
        self.assertTrue(json.loads(report)["down"])
        self.assertNotIn("zebedee", report)

    def test_the_index_lists_it_first(self):
        self.save("in/a/t.log", str(morning().truncate("09:30:00")))
        self.save("in/b/t.log", str(morning().fail("10:00:00")))
        self.text("batch", "in", "--out", "out")
        page = (self.folder / "out/index.html").read_text()
        self.assertLess(page.index("Down: INV_DW"), page.index("reports/a.html"))
        rows = csv.DictReader((self.folder / "out/index.csv").read_text(encoding="utf-8-sig").splitlines())
        self.assertEqual([row["down"] for row in rows], ["", "INV_DW"])


class StillDown(StatusTest):
    def test_a_row_committed_after_a_failure_waits_behind_it(self):
        log = self.save("t.log", str(morning().fail("10:00:00")))
        answer = self.json("why", log, "--at", f"{DAY} 15:00")
        first = answer["findings"][0]
        self.assertEqual((first["cause"], first["relation"], len(answer["down"])), ("login", "during", 1))
        self.assertEqual(self.json("why", log, "--at", f"{DAY} 08:30")["down"], [])

    def test_a_running_task_names_its_open_detach_and_suspension(self):
        log = morning().suspend("09:10:00").say("09:20:00", "I", "Target component st_0_DW was detached because of "
                                                "recoverable error. Will try to reattach").work("11:00:00")
        summary = self.status(log)["INV_DW"]["summary"]
        self.assertIn(f"MART.INVOICES is suspended, since {DAY} 09:10:00.", summary)
        self.assertIn(f"Its target is detached, since {DAY} 09:20:00.", summary)
