"""Names of inputs as people type them where no shell expands them, and zones where the system has none."""
from program import ROOT, ProgramTest

LOG = (ROOT / "test" / "install" / "incident.log").read_text()


class Wildcards(ProgramTest):
    def setUp(self):
        super().setUp()
        for number, name in enumerate(("a1.log", "A2.LOG", ".a3.log", "b.txt", "día 1/c.log", "día 2/d.log")):
            self.save(name, LOG + "\n" * number)

    def files(self, *inputs, **options):
        return [name for name, in self.rows("SELECT file FROM sources", *inputs, **options)]

    def test_they_ignore_case_and_hidden_files_in_any_part_of_a_path(self):
        self.assertEqual(self.files("*.log"), ["A2.LOG", "a1.log"])
        self.assertEqual(self.files("DÍA ?/*.log", "b.*"), ["b.txt", "c.log", "d.log"])
        self.assertEqual(self.files(self.folder / "d*" / "c.log"), ["c.log"])
        self.assertEqual(self.files("d*/"), ["día 1/c.log", "día 2/d.log"])

    def test_one_that_matches_nothing_is_named(self):
        self.assertIn("*.rpt", self.run_program("why", "*.rpt", exit_code=2).stderr)

    def test_a_query_or_a_text_is_never_expanded(self):
        self.assertEqual(self.json("search", "*", "a*.log"), [])
        self.assertEqual(self.rows("SELECT 2*3", "a*.log"), [[6]])

    def test_they_name_files_of_counts(self):
        self.save("counts-1.csv", "table,rows\nSHOP.ORDERS,12\n")
        self.save("counts-2.csv", "table,rows\nSHOP.ITEMS,34\n")
        self.assertEqual(self.rows("SELECT table_name, rows FROM stated_counts ORDER BY 2", "a1.log",
                                   "--source-count", "counts-*.csv"), [["SHOP.ORDERS", 12], ["SHOP.ITEMS", 34]])

    def test_a_list_of_differences_replaces_none_of_its_inputs(self):
        definition = "CREATE TABLE SHOP.ORDERS (ID INT PRIMARY KEY);\n"
        self.save("orders.sql", definition)
        exports = "--source-rows", self.save("s.csv", "ID\n1\n2\n"), "--target-rows", self.save("t.csv", "ID\n1\n")
        for name in ("orders.sql", "t.csv"):
            refusal = self.run_program("compare", *exports, "--source-ddl", "*.sql", "-o", name, exit_code=2)
            self.assertIn("overwrite " + name, refusal.stderr)
        self.assertEqual((self.folder / "orders.sql").read_text(), definition)

    def test_a_report_does_not_replace_a_file_that_one_matched(self):
        self.save("e.md", LOG)
        self.assertIn("overwrite", self.run_program("report", "*.md", "-o", "e.md", exit_code=2).stderr)


class Zones(ProgramTest):
    def test_the_built_in_zones_and_their_old_names_agree_with_the_systems(self):
        query = "SELECT min(utc), max(utc) FROM events"
        for zone in "America/Chicago", "US/Central", "Asia/Kolkata", "Australia/Lord_Howe":
            arguments = query, self.save("a.log", LOG), "--zone", zone
            self.assertEqual(self.rows(*arguments, environment={"TZDIR": "nowhere"}), self.rows(*arguments))
        self.run_program("why", "a.log", "--zone", "Europe/Atlantis", environment={"TZDIR": "nowhere"}, exit_code=2)
