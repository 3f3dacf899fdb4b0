"""Runs each recipe of docs/interop.md, and compares the output with its `=>` comments."""

import re
import subprocess
import sys

import pytest

from harness import REPOSITORY

PAGE = (REPOSITORY / "docs" / "interop.md").read_text()
SETUP, *SECTIONS = PAGE.partition("\n## Recipes\n")[2].split("\n### ")

# What spark-submit would pass, for a job that stays on this machine.
SPARK_OPTIONS = [
    *(f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in ("java.nio", "sun.nio.ch")),
    "-Dspark.master=local[2]",
    "-Dspark.driver.host=127.0.0.1",
    "-Dspark.ui.enabled=false",
]


class Cook:
    def __init__(self, server, clickhouse, java, folder, database):
        self.server, self.clickhouse, self.java = server, clickhouse, java
        self.folder, self.database = folder, database

    def follow(self, language, code):
        code = code.replace("localhost:5432", f"127.0.0.1:{self.server.port}")
        code = re.sub(r"\bshop\b", self.database, code)
        if language == "java":
            return self.run_java(code)
        if language == "python":
            return self.run([sys.executable], code)
        if code.startswith("-- PostgreSQL"):
            return self.run(["psql", "-XqAt", "-F ", "-vON_ERROR_STOP=1", self.database], code)
        statements = code.removeprefix("-- ClickHouse").split(";\n")[:-1]
        return [" ".join(row) for text in statements for row in self.clickhouse.query(text)]

    def run_java(self, code):
        imports, _, body = code.partition("\n\n")
        source = self.folder / "Recipe.java"
        main = "public static void main(String[] arguments) throws Exception"
        source.write_text(f"{imports}\npublic class Recipe {{ {main} {{\n{body}}} }}")
        self.java.compile([source])
        return self.run(self.java.command(*SPARK_OPTIONS, "Recipe"))

    def run(self, command, text=""):
        environment = self.server.environment() | {"SPARK_LOCAL_IP": "127.0.0.1"}
        return subprocess.check_output(
            command, input=text, cwd=self.folder, env=environment, text=True
        ).splitlines()


@pytest.mark.parametrize("section", SECTIONS, ids=lambda section: section.partition("\n")[0])
def test_recipe(section, server, clickhouse, java, folder, database):
    cook = Cook(server, clickhouse, java, folder, database)
    assert " => " in section
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", SETUP + section, re.M | re.S):
        assert cook.follow(language, code) == re.findall(r"(?:--|//|#) => (.*)", code)
