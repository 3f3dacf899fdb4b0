# Usage: awk -v from=VERSION -f takeover.awk CONTROL_FILE INHERITED INSTALL_SCRIPT
# Rewrites the install script as the update from a version of pg_roaringbitmap. What exists there
# is changed in place, and never dropped, because users' objects depend on it. INHERITED is
# src/sql/inherited.txt, expanded.

function between(text, before, after) {
  text = substr(text, index(text, before) + length(before))
  return substr(text, 1, index(text, after) - 1)
}

# The value of `name` in a definition such as (A = x, B = y), or else `otherwise`.
function option(statement, name, otherwise) {
  if (!match(statement, "[( ]" name " = [^,) ]+")) return otherwise
  return substr(statement, RSTART + length(name) + 4, RLENGTH - length(name) - 4)
}

function flag(statement, name) {
  return statement ~ ("[( ]" name " ?[,)]") ? "true" : "false"
}

function alter_type(statement) {
  if (!sub(/\( ?INPUT = [^,]+, OUTPUT = [^,]+,/, "SET (", statement)) return  # the shell type
  sub(/^CREATE/, "ALTER", statement)
  print statement
}

function alter_operator(statement, signature) {
  printf "ALTER OPERATOR %s SET (RESTRICT = %s, JOIN = %s);\n", signature,
    option(statement, "RESTRICT", "NONE"), option(statement, "JOIN", "NONE")
  if (statement !~ /HASHES|MERGES/) return

  # ALTER OPERATOR can set these only from PostgreSQL 17 on.
  printf "UPDATE pg_catalog.pg_operator SET oprcanhash = %s, oprcanmerge = %s\n",
    flag(statement, "HASHES"), flag(statement, "MERGES")
  printf "  WHERE oid OPERATOR(pg_catalog.=) '%s'::pg_catalog.regoperator::pg_catalog.oid;\n",
    signature
}

function rewrite(original,    statement, word, name) {
  statement = original
  gsub(/[ \n]+/, " ", statement)
  split(statement, word, /[ ;]/)
  name = word[3]
  if (word[2] == "CAST") name = "(" between(statement, "(", ")") ")"
  if (word[2] == "OPERATOR") {
    name = name " (" option(statement, "LEFTARG") ", " option(statement, "RIGHTARG") ")"
  }

  if (!((word[2] " " name) in kept)) print original
  else if (word[2] == "TYPE") alter_type(statement)
  else if (word[2] == "OPERATOR") alter_operator(statement, name)
}

FILENAME == ARGV[1] {
  if (sub(/^comment = /, "")) ending = "COMMENT ON EXTENSION roaringbitmap IS " $0 ";\n"
  next
}

FILENAME == ARGV[2] {
  if (from == "0.5" && /64/) next
  if (sub(/^keep /, "")) kept[$0] = 1
  if (sub(/^drop /, "")) ending = ending "DROP " $0 ";\n"
  next
}

/^\\echo/ { sub(/CREATE EXTENSION roaringbitmap/, "ALTER EXTENSION roaringbitmap UPDATE") }

/^CREATE (FUNCTION|AGGREGATE) / { sub(/CREATE/, "CREATE OR REPLACE") }

/^CREATE (TYPE|CAST|OPERATOR) /, /;$/ {
  pending = pending $0
  if (/;$/) { rewrite(pending); pending = "" } else pending = pending "\n"
  next
}

{ print }

END { printf "%s", ending }
