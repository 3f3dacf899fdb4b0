# Reads the output of test runners, and prints how many tests passed, failed and were skipped.

# GoogleTest
/^\[  PASSED  \] [0-9]+ test/ { passed += $4 }
/^\[  FAILED  \] [0-9]+ test/ { failed += $4 }
/^\[  SKIPPED \] [0-9]+ test/ { skipped += $4 }

# pg_regress, up to PostgreSQL 15 and from 16
/^test .* \.\.\. ok/ || /^ok [0-9]+ / { passed++ }
/^test .* \.\.\. FAILED/ || /^not ok [0-9]+ / { failed++ }

# make test-fuzz
/^fuzz target .* passed$/ { passed++ }

# pytest
/^=+ .* in [0-9.]+s.* =+$/ {
  for (i = 3; i <= NF; i++) {
    if ($i ~ /^passed/) passed += $(i - 1)
    if ($i ~ /^(failed|error)/) failed += $(i - 1)
    if ($i ~ /^(skipped|xfailed)/) skipped += $(i - 1)
  }
}

END { print passed + 0, failed + 0, skipped + 0 }
