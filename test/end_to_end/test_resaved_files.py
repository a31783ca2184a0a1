"""Exports that passed through a mail program or a spreadsheet."""
from program import SAMPLES, ProgramTest, findings, outcome

SETTINGS = "SELECT task, table_name, name, value FROM settings"
EXCEPTIONS = "TASK_NAME,TABLE_OWNER,TABLE_NAME,ERROR_TIME,STATEMENT,ERROR\n"
CHANGE_TABLE = "header__change_seq,header__change_oper,header__timestamp,ID,NOTE\n"
COUNTED = "SELECT table_name, attrs ->> 'rows' FROM events WHERE kind = 'table.counted'"


class Resaved(ProgramTest):
    def test_a_task_export_inside_a_mail(self):
        export = SAMPLES / "detach" / "ORD_SF.json"
        mail = self.save("mail.txt", f"Hi,\n\nhere is the export:\n\n{export.read_text()}\nThanks,\nthe DBAs\n")
        self.assertTrue(self.rows(SETTINGS, export))
        self.assertEqual(self.rows(SETTINGS, mail), self.rows(SETTINGS, export))

    def test_integers_that_were_saved_with_a_decimal_point(self):
        mined = self.save("mined.csv", "SCN,OPERATION,XIDUSN,XIDSLT,XIDSQN,ROLLBACK,ROW_ID,SQL_REDO\n"
                          "51,INSERT,3,8,77,0.0,AAAQzzAAEAAAAPdAAC,insert into MART.BINS(NO) values (4);\n"
                          "52,DELETE,3,8,77,1.0,AAAQzzAAEAAAAPdAAC,"
                          "delete from MART.BINS where ROWID = 'AAAQzzAAEAAAAPdAAC';\n"
                          "53,COMMIT,3,8,77,0.0,AAAAAAAAAAAAAAAAAA,commit;\n")
        self.assertEqual(self.rows("SELECT op, outcome FROM changes", mined), [["insert", "rolled_back"]])

    def test_a_time_travel_row_that_cannot_be_read_is_a_problem(self):
        rows = self.save("travel.csv", "log_timestamp,tt_record_type,event_type,schema_name,table_name\n"
                         "6/2/2025 6:00,SOURCE_CAPTURE,INSERT (1),mart,bins\n")
        self.assertEqual(self.rows("SELECT line FROM problems", rows, "--input-format", "time_travel"), [[2]])

    def test_time_travel_under_a_prompt_and_with_semicolons(self):
        rows = self.save("travel.csv", "$ cat part.csv\nLOG_TIMESTAMP;TT_RECORD_TYPE;EVENT_TYPE;TABLE_NAME\n"
                         "2025-06-02T06:00:00:000120;SOURCE_CAPTURE;INSERT (1);bins\n$ \n")
        self.assertEqual(self.rows("SELECT line FROM problems", rows), [])
        self.assertEqual(self.rows("SELECT line, op, table_name FROM changes", rows), [[3, "insert", "bins"]])

    def test_table_statistics_and_parameters_inside_a_mail(self):
        statistics = '{"TableStatistics": [{"SchemaName": "m", "TableName": "bins", "TableState": "Table error"}]}\n'
        for text, name in (statistics, "control_table"), ("REPLICAT rinv\nMAP s.bins, TARGET m.bins;\n", "gg_params"):
            mail = self.save("mail.txt", f"Hi,\n\nhere it is.\nAs asked.\n\n{text}\nThanks,\nthe DBAs\n")
            self.assertEqual(self.rows("SELECT format FROM sources", mail), [[name]])
            self.assertEqual(self.rows("SELECT 1 FROM events UNION SELECT 1 FROM settings WHERE name = 'MAP'", mail),
                             [[1]])

    def test_blanks_that_a_terminal_added_are_no_part_of_a_dumped_value(self):
        discard = SAMPLES / "goldengate_skipped" / "dirrpt" / "rshp.dsc"
        padded = self.save("rshp.dsc", discard.read_text().replace("\n", "  \n"))
        images = "SELECT new_values FROM changes"
        self.assertEqual(self.rows(images, padded), self.rows(images, discard))

    def test_a_signature_under_a_checkpoint_dump_is_no_group(self):
        dump = self.save("mail.txt", "GROUP_NAME      LOG_CMPLT_CSN\n--------------- -------------\nRPAY\n"
                         "RPAY001         9.314.820\n\nThanks,\nDBAs\n")
        self.assertEqual(self.rows("SELECT attrs ->> 'group', attrs ->> 'csn' FROM events ORDER BY 1", dump),
                         [["RPAY", None], ["RPAY001", 9314820]])

    def test_an_export_with_rows_that_cannot_be_read_rules_nothing_out(self):
        good = "T,S,X,2025-04-18 14:21:39,INSERT INTO S.X (ID) VALUES (1),refused\n"
        whole = self.save("whole.csv", EXCEPTIONS + good + "\nRegards\nTel +44 20 7946 0000\n")
        self.assertEqual(outcome(self.json("why", whole), "zero-rows-affected"), "ruled_out")
        torn = self.save("torn.csv", EXCEPTIONS + good + "T S X 2025-04-18 14:21:40 0 rows affected\n")
        self.assertEqual(outcome(self.json("why", torn), "zero-rows-affected"), "cannot_tell")
        self.assertEqual(self.rows("SELECT line FROM problems", torn), [[3]])

    def test_a_time_that_a_spreadsheet_hid_does_not_hide_its_row(self):
        export = self.save("results.csv", EXCEPTIONS + "T,S,X,########,UPDATE S.X SET A=1 WHERE ID=1,0 rows affected\n")
        self.assertEqual(outcome(self.json("why", export), "zero-rows-affected"), "found")

    def test_the_second_line_of_an_unquoted_value_is_no_row(self):
        export = self.save("rows.csv", EXCEPTIONS + "T,S,X,2025-04-18 14:21:39,INSERT INTO S.X (ID,N) VALUES (1,'To\n"
                           "the owner,12 Mill St,Upton,UP1,UK,thanks'),too long\n"
                           "T,S,Y,2025-04-18 14:21:40,INSERT INTO S.Y (N) VALUES ('O'Hare'),too long\n"
                           "T,S,Z,2025-04-18 14:21:41,INSERT INTO S.Z (N) VALUES ('O'Hare'),too long\n")
        self.assertEqual(self.rows("SELECT line, table_name FROM events ORDER BY 1", export),
                         [[2, "S.X"], [4, "S.Y"], [5, "S.Z"]])

    def test_an_apostrophe_in_an_unquoted_error_joins_no_rows(self):
        rows = "".join(f"2025-04-18 14:21:3{n},T,INSERT INTO S.T (ID) VALUES ({n}),it doesn't fit\n" for n in range(4))
        export = self.save("results.csv", "ERROR_TIME,TABLE_NAME,STATEMENT,ERROR\n" + rows + "\nThat's all\n")
        self.assertEqual(self.rows("SELECT line, text GLOB '*all*' FROM events", export), [[n, 0] for n in range(2, 6)])

    def test_a_rounded_key_is_not_an_absent_row(self):
        def capture(key):
            rows = "".join(f"{time}00{n:019},I,,{value},a\n" for n, (time, value) in enumerate(
                (("20250325090000", 1), ("20250325101500", key), ("20250325120000", 3)), 1))
            trace = self.json("trace", self.save("S.K__ct.csv", CHANGE_TABLE + rows), "--table", "S.K",
                              "--key", "ID=123456789012", "--at", "2025-03-25 10:15")
            return "did not have this one" in str(trace)
        self.assertTrue(capture("2"))
        self.assertFalse(capture("1.23457E+11"))

    def test_with_rounded_sequences_no_update_joins_two_rows(self):
        for sequence in "2.02503E+34", "202503251015020" + "0" * 20:
            halves = "".join(f"{sequence},{half},2025-03-25 10:15:02,{key},a\n"
                             for half, key in zip("BUUBUBBBUU", "1122334545"))
            export = self.save("S.K__ct.csv", CHANGE_TABLE + halves)
            self.assertEqual(self.rows("SELECT old_values ->> 'ID', new_values ->> 'ID' FROM changes "
                                       "WHERE old_values ->> 'ID' AND new_values ->> 'ID'", export), [["1", "1"]])

    def test_a_rounded_transaction_id_is_none(self):
        mined = self.save("mined.csv", "SCN,OPERATION,XID,SQL_REDO\n1,INSERT,7.001E+14,insert into T(A) values (1);\n"
                          "2,ROLLBACK,7.001E+14,rollback;\n")
        self.assertEqual(self.rows("SELECT xid, outcome FROM changes", mined), [[None, "unknown"]])

    def test_counts_are_not_invented(self):
        def counted(text):
            return self.rows(COUNTED, SAMPLES / "clean", "--source-count", self.save("counts.txt", text))
        self.assertEqual(counted("Counts 2025\nOrder Lines,12\nS.A,120,118\nS.B,\"1,200\"\nS.C=1,300\n"),
                         [["Order Lines", 12], ["S.B", 1200], ["S.C", 1300]])
        self.assertEqual(counted("S.A 120 118\nS.B 1,200\n"), [["S.B", 1200]])
        self.assertEqual(counted("S.A 12\nS.B\t7\n"), [["S.A", 12], ["S.B", 7]])
        self.assertEqual(counted('SQL> select /*+ parallel(8) */ count(*) "Count" from s.a;\n\nCount\n-----\n    4\n'),
                         [["s.a", 4]])
        self.assertEqual(counted("1> select count(*) from s.a\n2> go\n\n-----------\n       1200\n"), [["s.a", 1200]])
        self.assertEqual(counted("db=> select count(distinct n) from s.a;\n count\n-------\n     7\n(1 row)\n\n"
                                 "db=> select count(*) from s.b;\n count\n-------\n     9\n(1 row)\n"), [["s.b", 9]])

    def test_missing_rows_saved_to_the_minute_under_other_headings(self):
        rows = self.save("rows.csv", "Table_Name,PK,Timestamp\nBILLING.INVOICES,310400,5/19/2025 9:41\n")
        answer = self.json("why", SAMPLES / "many_missing_rows" / "reptask_BILL_DWH.log", "--rows", rows)
        self.assertEqual(findings(answer, "detach-attach")[0]["relation"], "during")

    def test_dates_with_a_short_year_first(self):
        export = self.save("results.csv", EXCEPTIONS + "T,S,X,25/04/18 14:21:39,DELETE FROM S.X WHERE ID=1,refused\n")
        self.assertEqual(self.rows("SELECT time FROM events", export, "--date-order", "ymd"), [["2025-04-18T14:21:39"]])
