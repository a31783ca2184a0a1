"""Exports of control tables, from the file to the answer."""
from program import ProgramTest, outcome


class Exceptions(ProgramTest):
    def test_with_no_headings(self):
        rows = [["HR", "dbo", "pay", "2031-04-09 09:00:00.120", "INSERT INTO [dbo].[pay] ([id],[n]) VALUES (7,8)", "x"],
                ["HR", "dbo", "pay", "2031-04-09 09:00:01.120", "DELETE FROM pay\nWHERE id=9", "0 rows affected"]]
        for separator in ",", "\t":
            export = self.save("results.csv", "".join(separator.join(row) + "\n" for row in rows))
            self.assertEqual(self.rows("SELECT line, op, table_name FROM changes", export),
                             [[1, "insert", "dbo.pay"], [2, "delete", "dbo.pay"]])

    def test_six_columns_of_something_else_are_not_exceptions(self):
        export = self.save("results.csv", "HR,dbo,pay,2031-04-09 09:00:00,paid,in full\n")
        self.run_program("sources", export, exit_code=2)

    def test_an_empty_export_rules_nothing_out(self):
        export = self.save("results.csv", "TASK_NAME,TABLE_OWNER,TABLE_NAME,ERROR_TIME,STATEMENT,ERROR\n")
        for rule in "rows-rejected", "zero-rows-affected":
            self.assertEqual(outcome(self.json("why", export), rule), "cannot_tell")
