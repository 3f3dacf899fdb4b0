-- The headline suite: the everyday work of counting buyers and combining segments.

-- define buyers
CREATE TABLE buyers AS SELECT DISTINCT day, user_id FROM events;

-- define arrays
CREATE TABLE arrays (day int, ids int[]);
ALTER TABLE arrays ALTER ids SET STORAGE external;
INSERT INTO arrays SELECT day, array_agg(user_id) FROM events GROUP BY 1;

-- define literals
CREATE TABLE literals (day int, literal text);
ALTER TABLE literals ALTER literal SET STORAGE external;
INSERT INTO literals SELECT day, ids::text FROM arrays WHERE day < 10;

-- define blobs
CREATE TABLE blobs (id int, bytes bytea);
ALTER TABLE blobs ALTER bytes SET STORAGE external;
INSERT INTO blobs SELECT id, bm::bytea FROM segments WHERE id < 100;

-- define add_one_by_one
CREATE FUNCTION add_one_by_one(bm roaringbitmap, count int) RETURNS roaringbitmap
LANGUAGE plpgsql AS $$
BEGIN
  FOR n IN 1..count LOOP bm := rb_add(bm, n * 4999); END LOOP;
  RETURN bm;
END $$;

-- The runner fills this from --data.
-- define real_sets
CREATE TABLE real_sets (name text, id int, bm roaringbitmap);

-- define real_rows
CREATE TABLE real_rows AS SELECT name, id, rb_iterate(bm) AS member FROM real_sets;

-- query build_random
SELECT rb_cardinality(rb_build_agg(user_id)) FROM events;
-- floor
SELECT count(user_id) FROM events;
-- plain
SELECT count(DISTINCT user_id) FROM events;

-- query build_sorted
SELECT rb_cardinality(rb_build_agg(id)) FROM users;
-- floor
SELECT count(id) FROM users;
-- plain
SELECT count(DISTINCT id) FROM users;

-- query build_cube
SELECT sum(rb_cardinality(bm)) FROM (SELECT rb_build_agg(user_id) bm FROM events GROUP BY day, channel, category) g;
-- floor
SELECT sum(n) FROM (SELECT count(user_id) n FROM events GROUP BY day, channel, category) g;
-- plain
SELECT count(*) FROM (SELECT DISTINCT day, channel, category, user_id FROM events) g;

-- query build_many_groups
SELECT sum(rb_cardinality(bm)) FROM (SELECT rb_build_agg(user_id) bm FROM events GROUP BY product) g;
-- floor
SELECT sum(n) FROM (SELECT count(user_id) n FROM events GROUP BY product) g;
-- plain
SELECT count(*) FROM (SELECT DISTINCT product, user_id FROM events) g;

-- query build_from_singletons
SELECT sum(rb_cardinality(bm)) FROM (SELECT rb_or_agg(rb_build(ARRAY[user_id])) bm FROM events GROUP BY day) g;
-- floor
SELECT sum(n) FROM (SELECT count(user_id) n FROM events GROUP BY day) g;
-- plain
SELECT count(*) FROM (SELECT DISTINCT day, user_id FROM events) g;

-- query build_from_arrays
SELECT sum(rb_cardinality(rb_build(ids))) FROM arrays;
-- plain
SELECT sum((SELECT count(DISTINCT id) FROM unnest(ids) id)) FROM arrays;

-- query or_agg_cube
SELECT rb_cardinality(rb_or_agg(bm)) FROM cube;
-- plain
SELECT count(DISTINCT user_id) FROM events;

-- query or_agg_grouped
SELECT sum(n) FROM (SELECT rb_or_cardinality_agg(bm) n FROM cube GROUP BY category) g;
-- plain
SELECT count(*) FROM (SELECT DISTINCT category, user_id FROM events) g;

-- query or_agg_segments
SELECT rb_cardinality(rb_or_agg(bm)) FROM segments;
-- plain
SELECT count(DISTINCT member) FROM segments_rows;

-- query or_agg_small_rows
SELECT rb_cardinality(rb_or_agg(bm)) FROM products;
-- plain
SELECT count(DISTINCT user_id) FROM events;

-- query or_agg_rolling
SELECT sum(n) FROM (SELECT rb_or_cardinality_agg(bm) OVER (ORDER BY day ROWS 6 PRECEDING) n FROM daily) w;
-- plain
SELECT count(*) FROM (SELECT DISTINCT day + k, user_id FROM buyers, generate_series(0, 6) k WHERE day + k < 30) w;

-- query and_agg
SELECT rb_cardinality(rb_and_agg(bm)) FROM segments WHERE id IN (0, 1, 2, 3, 4, 5, 20);
-- plain
SELECT count(*) FROM (SELECT FROM segments_rows WHERE id IN (0, 1, 2, 3, 4, 5, 20) GROUP BY member HAVING count(*) = 7) m;

-- query xor_agg
SELECT rb_cardinality(rb_xor_agg(bm)) FROM daily;
-- plain
SELECT count(*) FROM (SELECT FROM buyers GROUP BY user_id HAVING count(*) % 2 = 1) m;

-- query new_buyers
SELECT sum(rb_andnot_cardinality(bm, history)) FROM daily;
-- plain
SELECT count(*) FROM buyers a WHERE NOT EXISTS (SELECT FROM buyers b WHERE b.user_id = a.user_id AND b.day < a.day);

-- query new_buyers_by_category
SELECT sum(rb_andnot_cardinality(c.bm, d.history)) FROM cube c JOIN daily d USING (day) WHERE day >= 24;
-- plain
SELECT count(*) FROM (SELECT DISTINCT day, channel, category, user_id FROM events WHERE day >= 24) a
WHERE NOT EXISTS (SELECT FROM buyers b WHERE b.user_id = a.user_id AND b.day < a.day);

-- query retention
SELECT sum(rb_and_cardinality(a.bm, b.bm)) FROM daily a JOIN daily b ON b.day BETWEEN a.day + 1 AND a.day + 7;
-- plain
SELECT count(*) FROM buyers a JOIN buyers b USING (user_id) WHERE b.day BETWEEN a.day + 1 AND a.day + 7;

-- query overlap_with_segments
SELECT sum(rb_and_cardinality(bm, (SELECT bm FROM segments WHERE id = 3))) FROM segments;
-- plain
SELECT count(*) FROM segments_rows WHERE member IN (SELECT member FROM segments_rows WHERE id = 3);

-- query audience_count
SELECT sum(rb_cardinality(((a.bm & b.bm) | c.bm) - d.bm)) FROM segments a, segments b, segments c, segments d
WHERE a.id < 8 AND b.id = a.id + 8 AND c.id = a.id + 20 AND d.id = a.id + 100;
-- plain
SELECT count(*) FROM generate_series(0, 7) k, LATERAL (
  SELECT member FROM segments_rows WHERE id = k INTERSECT SELECT member FROM segments_rows WHERE id = k + 8
  UNION SELECT member FROM segments_rows WHERE id = k + 20 EXCEPT SELECT member FROM segments_rows WHERE id = k + 100) m;

-- query union_pairs
SELECT sum(rb_cardinality(u)) FROM (SELECT rb_or(bm, history) u FROM daily OFFSET 0) p;
-- plain
SELECT sum(30 - first) FROM (SELECT min(day) AS first FROM buyers GROUP BY user_id) m;

-- query intersect_pairs
SELECT sum(rb_cardinality(u)) FROM (SELECT rb_and(bm, history) u FROM daily OFFSET 0) p;
-- plain
SELECT count(*) FROM buyers a WHERE EXISTS (SELECT FROM buyers b WHERE b.user_id = a.user_id AND b.day < a.day);

-- query add_few
SELECT sum(rb_cardinality(u)) FROM (SELECT rb_or(bm, rb_build(ARRAY[40, 5466, 4545])) u FROM segments OFFSET 0) p;
-- plain
SELECT count(*) + 3 * 110 FROM segments_rows WHERE member NOT IN (40, 5466, 4545);

-- query add_in_loop
SELECT rb_cardinality(add_one_by_one(bm, 2000)) FROM daily WHERE day = 0;
-- plain
SELECT count(*) FROM (SELECT user_id FROM buyers WHERE day = 0 UNION SELECT n * 4999 FROM generate_series(1, 2000) n) m;

-- query segment_sizes
SELECT sum(rb_cardinality(bm)) FROM segments;
-- plain
SELECT count(*) FROM segments_rows;

-- query segments_of_user
SELECT count(*) FROM segments WHERE bm @> 1234567;
-- plain
SELECT count(*) FROM generate_series(0, 109) k JOIN segments_rows ON id = k AND member = 1234567;

-- query member_by_iterate
SELECT count(*) FROM (SELECT rb_iterate(rb_and(bm, rb_build(ARRAY[2000]))) FROM segments) m;
-- plain
SELECT count(*) FROM generate_series(0, 109) k JOIN segments_rows ON id = k AND member = 2000;

-- query filter_by_segment
SELECT count(*) FROM users u, segments s WHERE s.id = 20 AND u.city = 7 AND u.id < 500000 AND s.bm @> u.id;
-- plain
SELECT count(*) FROM users u JOIN segments_rows s ON s.member = u.id WHERE s.id = 20 AND u.city = 7 AND u.id < 500000;

-- query min_max_rank
SELECT sum(rb_min(bm)::bigint + rb_max(bm) + rb_rank(bm, 3000000)) FROM segments;
-- plain
SELECT sum(n) FROM (SELECT min(member) + max(member) + count(*) FILTER (WHERE member <= 3000000) n FROM segments_rows GROUP BY id) g;

-- query range_count
SELECT sum(rb_range_cardinality(bm, 1000000, 3000000)) FROM segments;
-- plain
SELECT count(*) FROM segments_rows WHERE member >= 1000000 AND member < 3000000;

-- query page
SELECT sum(rb_max(rb_select(bm, 100, 100000))) FROM segments WHERE id < 60;
-- plain
SELECT sum((SELECT max(member) FROM (SELECT member FROM segments_rows WHERE id = k ORDER BY 1 LIMIT 100 OFFSET 100000) p))
FROM generate_series(0, 59) k;

-- query small_contains
SELECT count(*) FROM profiles WHERE bm @> 42;
-- floor
SELECT count(*) FROM profiles WHERE bm IS NULL;
-- plain
SELECT count(*) FROM profiles_rows WHERE member = 42;

-- query small_overlaps
SELECT count(*) FROM profiles WHERE bm && '{7,42,1999}';
-- floor
SELECT count(*) FROM profiles WHERE bm IS NULL;
-- plain
SELECT count(DISTINCT id) FROM profiles_rows WHERE member IN (7, 42, 1999);

-- query small_and
SELECT count(*) FROM (SELECT bm & '{7,42,300,800,1999}'::roaringbitmap u FROM profiles OFFSET 0) p WHERE NOT rb_is_empty(u);
-- plain
SELECT count(DISTINCT id) FROM profiles_rows WHERE member IN (7, 42, 300, 800, 1999);

-- query small_vs_segment
SELECT sum(rb_and_cardinality(p.bm, s.bm)) FROM products p, segments s WHERE s.id = 61 AND p.product < 20000;
-- plain
SELECT count(DISTINCT (product, user_id)) FROM events JOIN segments_rows ON member = user_id WHERE id = 61 AND product < 20000;

-- query iterate
SELECT sum(v) FROM (SELECT rb_iterate(bm) v FROM segments WHERE id = 0) i;
-- floor
SELECT sum(v) FROM (SELECT generate_series(1, rb_cardinality(bm)::int) v FROM segments WHERE id = 0) i;
-- plain
SELECT sum(member) FROM segments_rows WHERE id = 0;

-- query to_array
SELECT sum(cardinality(rb_to_array(bm))) FROM segments WHERE id BETWEEN 18 AND 40;
-- plain
SELECT sum(cardinality(ids)) FROM (SELECT array_agg(member) ids FROM segments_rows WHERE id BETWEEN 18 AND 40 GROUP BY id) g;

-- query parse_text
SELECT sum(rb_cardinality(literal::roaringbitmap)) FROM literals;
-- plain
SELECT sum((SELECT count(DISTINCT id) FROM unnest(literal::int[]) id)) FROM literals;

-- query print_text
SELECT sum(length(bm::text)) FROM daily, set_config('roaringbitmap.output_format', 'array', true) WHERE day < 10;
-- plain
SELECT sum(length(ids::text)) FROM (SELECT array_agg(user_id) ids FROM buyers WHERE day < 10 GROUP BY day) g;

-- query import_bytes
SELECT sum(rb_cardinality(bytes::roaringbitmap)) FROM blobs;
-- plain
SELECT count(*) FROM segments_rows WHERE id < 100;

-- query build64
SELECT rb64_cardinality(rb64_build_agg(user_id)) FROM events64;
-- floor
SELECT count(user_id) FROM events64;
-- plain
SELECT count(DISTINCT user_id) FROM events64;

-- query build64_sparse
SELECT rb64_cardinality(rb64_build_agg(order_id)) FROM events64 WHERE day < 10;
-- floor
SELECT count(order_id) FROM events64 WHERE day < 10;
-- plain
SELECT count(DISTINCT order_id) FROM events64 WHERE day < 10;

-- query or_agg64
SELECT rb64_cardinality(rb64_or_agg(bm)) FROM daily64;
-- plain
SELECT count(DISTINCT user_id) FROM events64;

-- query or_agg64_sparse
SELECT rb64_cardinality(rb64_or_agg(orders)) FROM daily64 WHERE day < 10;
-- plain
SELECT count(DISTINCT order_id) FROM events64 WHERE day < 10;

-- query retention64
SELECT sum(rb64_and_cardinality(a.bm, b.bm)) FROM daily64 a JOIN daily64 b ON b.day BETWEEN a.day + 1 AND a.day + 7;
-- plain
WITH days AS (SELECT DISTINCT day, user_id FROM events64)
SELECT count(*) FROM days a JOIN days b USING (user_id) WHERE b.day BETWEEN a.day + 1 AND a.day + 7;

-- query real_or_agg
SELECT sum(n) FROM (SELECT rb_or_cardinality_agg(bm) n FROM real_sets GROUP BY name) g;
-- plain
SELECT count(*) FROM (SELECT DISTINCT name, member FROM real_rows) m;

-- query real_and_pairs
SELECT sum(rb_and_cardinality(a.bm, b.bm)) FROM real_sets a JOIN real_sets b ON a.name = b.name AND b.id = a.id + 1;
-- plain
SELECT count(*) FROM real_rows a JOIN real_rows b USING (name, member) WHERE b.id = a.id + 1;

-- query real_or_pairs
SELECT sum(rb_cardinality(u)) FROM (SELECT a.bm | b.bm u FROM real_sets a JOIN real_sets b ON a.name = b.name AND b.id = a.id + 1 OFFSET 0) p;
-- plain
SELECT count(*) FROM (SELECT name, id, member FROM real_rows UNION SELECT name, id - 1, member FROM real_rows) m
WHERE (name, id) IN (SELECT name, id - 1 FROM real_sets WHERE id > 0);
