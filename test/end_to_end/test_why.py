"""How why places findings against the suspect row, and what it refuses to rule out."""
from program import SAMPLES, ProgramTest, findings, outcome

PACKAGE = SAMPLES / "detach"


def record(time, text, severity="I"):
    return f"00000007: 2025-06-02T{time} [TASK_MANAGER    ]{severity}:  {text}  (unit.c:1)\n"


def detach(start, end):
    return (record(start, "Target component st_0_DW was detached because of recoverable error.")
            + record(end, "Target component st_0_DW was reattached after 9 seconds"))


class Why(ProgramTest):
    def test_nothing_at_all_is_ruled_out_for_a_time_that_the_logs_miss(self):
        answer = self.json("why", PACKAGE, "--table", "ORDERS", "--at", "2026-03-11 08:07")
        self.assertEqual(answer["coverage"]["status"], "not_covered")
        self.assertEqual([check["rule"] for check in answer["checks"] if check["outcome"] == "ruled_out"], [])

    def test_a_misspelt_table_raises_no_alarm(self):
        self.assertIn("did you mean ORDERS?", self.text("why", PACKAGE, "--table", "ORDRS", "--fail-on", "likely"))

    def test_episodes_fold_by_relation_and_say_how_common_they_are(self):
        log = self.save("a.log", "".join(detach(f"{hour:02}:00:00", f"{hour:02}:00:09") for hour in range(6, 12)))
        answer = self.json("why", log, "--at", "2025-06-02 08:00:05", "--window", "1h")
        self.assertEqual([(found["relation"], found["count"]) for found in findings(answer, "detach-attach")],
                         [("during", 1), ("near", 2), ("elsewhere", 3)])
        self.assertIn("5 more times", self.text("why", log, "--at", "2025-06-02 08:00:05"))

    def test_a_rare_unknown_warning_near_the_row_outlasts_common_ones(self):
        common = "".join(record("08:00:00", f"Spool {a}{b} is slow", "W") * 2 for a in "abcdef" for b in "abcdef")
        log = self.save("a.log", common + record("08:01:00", "Ledger rewound", "W") + record("11:00:00", "Far", "W"))
        text = self.text("why", log, "--at", "2025-06-02 08:02")
        self.assertIn("Ledger rewound", text)
        self.assertNotIn("Far", text)

    def test_search_results_rule_nothing_out(self):
        hits = "".join(f"Line {40 * n + 3}: " + record(f"0{n}:00:00", "Spool is slow", "W") for n in range(1, 6))
        self.assertEqual(outcome(self.json("why", self.save("hits.txt", hits)), "detach-attach"), "cannot_tell")

    def test_a_later_load_of_the_table_is_set_against_the_lead(self):
        def notes(hour, received):
            table = "table 'S'.'T' (Id = 1)"
            load = (record(f"{hour}:00:00", f"Start loading {table} by subtask 1. Start load timestamp 0006369")
                    + record(f"{hour}:00:05", f"Unload finished for {table}. 9 rows sent.")
                    + record(f"{hour}:00:06", f"Load finished for {table}. {received} rows received. 0 rows skipped.")
                    + record(f"{hour}:00:07", f"Loading finished for {table} by subtask 1. {received} records "
                             "transferred."))
            start = record("05:00:00", "Task 'DW' running full load and CDC in resume mode")
            log = self.save("a.log", start + "".join(sorted([load, detach("08:00:00", "08:00:09")])))
            return " ".join(self.json("why", log, "--table", "S.T", "--at", "2025-06-02 08:00:05")["notes"])
        self.assertIn("S.T was loaded at 2025-06-02 09:00:00 (a.log:4), after F1", notes("09", 9))
        self.assertNotIn("was loaded", notes("07", 9))
        self.assertNotIn("was loaded", notes("09", 8))
