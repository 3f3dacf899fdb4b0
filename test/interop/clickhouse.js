// Runs ClickHouse in this process. Each line of input is a statement, as a JSON string, and each
// line of output is {"output": tab-separated rows} or {"error": message}.
const { Session } = require("chdb");
const readline = require("node:readline");

const session = new Session("clickhouse");
readline
  .createInterface({ input: process.stdin })
  .on("line", (line) => {
    try {
      console.log(JSON.stringify({ output: session.query(JSON.parse(line), "TabSeparated") }));
    } catch (error) {
      console.log(JSON.stringify({ error: error.message }));
    }
  })
  .on("close", () => session.close());
