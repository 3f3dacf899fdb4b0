\echo Use "CREATE EXTENSION roaringbitmap" to load this file. \quit
