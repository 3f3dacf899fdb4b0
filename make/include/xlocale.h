// conda-forge builds PostgreSQL 18 against an old glibc, so its headers ask for this file, which
// glibc 2.26 folded into <locale.h>.
#include <locale.h>
