-- The segmentation toolkit and the dictionary.

-- define tags@64@
CREATE TABLE tags@64@ AS SELECT 't' || id AS tag, bm::@bitmap@ FROM segments;

-- query eval_agg@64@
SELECT @rb@_cardinality(@rb@_eval_agg('(t0 or t20) and t1 and not t100', tag, bm)) FROM tags@64@;
-- plain
SELECT count(*) FROM (SELECT FROM segments_rows WHERE id IN (0, 1, 20, 100) GROUP BY member
                      HAVING bool_or(id IN (0, 20)) AND bool_or(id = 1) AND NOT bool_or(id = 100)) r;

-- define daily_rows
CREATE TABLE daily_rows AS SELECT day, rb_iterate(bm) AS member FROM daily;

-- query at_least_3_of_30_days
SELECT rb_cardinality(rb_at_least_agg(bm, 3)) FROM daily;
-- plain
SELECT count(*) FROM (SELECT FROM daily_rows GROUP BY member HAVING count(*) >= 3) r;

-- query eval_agg_@shape@@64@
SELECT @rb@_cardinality(@rb@_eval_agg('odd and not even', (ARRAY['even', 'odd'])[id % 2 + 1], a))
FROM @shape@@64@;
-- plain
SELECT count(*) FROM (SELECT FROM @shape@@64@_a GROUP BY member HAVING bool_and(id % 2 = 1)) r;

-- query at_least_agg_@shape@@64@
SELECT @rb@_cardinality(@rb@_at_least_agg(a, 3)) FROM @shape@@64@;
-- plain
SELECT count(*) FROM (SELECT FROM @shape@@64@_a GROUP BY member HAVING count(*) >= 3) r;

-- Plain SQL draws other members, so only the sizes are compared.
-- for share divisor in  hundredth 100  half 2
-- query sample_@share@_@shape@@64@
SELECT sum(@rb@_cardinality(@rb@_sample(a, @rb@_cardinality(a) / @divisor@, id))) FROM @shape@@64@;
-- plain
SELECT count(*)
FROM (SELECT row_number() OVER (PARTITION BY id ORDER BY hashint8extended(member, id)) AS place,
             count(*) OVER (PARTITION BY id) AS size FROM @shape@@64@_a) r
WHERE place <= size / @divisor@;

-- query split_@shape@@64@
SELECT sum(@rb@_cardinality(members)) FROM @shape@@64@, @rb@_split(a, 4);
-- plain
SELECT sum(cardinality(members))
FROM (SELECT array_agg(member) AS members FROM @shape@@64@_a
      GROUP BY id, hashint8extended(member, 0) & 3) r;

-- query shards_@shape@@64@
SELECT count(*), sum(@rb@_cardinality(members)) FROM @shape@@64@, @rb@_shards(a, 1000000);
-- plain
SELECT count(*), sum(cardinality(members))
FROM (SELECT array_agg(member) AS members FROM @shape@@64@_a GROUP BY id, member / 1000000) r;

-- query regions_of_2_@shape@@64@
SELECT sum(cardinality(sources) * @rb@_cardinality(members)), count(*)
FROM @shape@@64@, @rb@_group_elements_by_source(ARRAY[a, b]);
-- plain
SELECT sum(size), count(*)
FROM (SELECT count(a.id) + count(b.id) AS size
      FROM @shape@@64@_a a FULL JOIN @shape@@64@_b b USING (id, member) GROUP BY a.id, b.id) r;

-- query regions_of_8_@shape@@64@
SELECT count(*), sum(@rb@_cardinality(members))
FROM (SELECT array_agg(a ORDER BY id) AS sets FROM @shape@@64@ GROUP BY (id - 1) / 8) g,
     @rb@_group_elements_by_source(sets);
-- plain
SELECT count(*), sum(size)
FROM (SELECT count(*) AS size
      FROM (SELECT array_agg(id ORDER BY id) AS sources FROM @shape@@64@_a
            GROUP BY (id - 1) / 8, member) m GROUP BY sources) r;

-- query iterate_decrement_@shape@@64@
SELECT count(*) FROM (SELECT @rb@_iterate_decrement(a) FROM @shape@@64@) r;
-- floor
SELECT count(*) FROM (SELECT @rb@_iterate(a) FROM @shape@@64@) r;
-- plain
SELECT count(*) FROM (SELECT FROM @shape@@64@_a ORDER BY id, member DESC OFFSET 0) r;

-- query describe_@shape@@64@
SELECT sum((@rb@_describe(a)).members) FROM @shape@@64@;
-- plain
SELECT count(*) FROM @shape@@64@_a;

-- A day's facts, of whose keys the dictionary knows about a third.
-- define keyed_facts
CREATE TABLE keyed_facts AS
SELECT md5(draw(n, 7, :users / 40)::text) AS buyer FROM generate_series(1, :users / 40) n;

-- define known_keys
CREATE TABLE known_keys (key text COLLATE "C" PRIMARY KEY, id integer NOT NULL UNIQUE CHECK (id >= 0));
INSERT INTO known_keys SELECT md5(n::text), n FROM generate_series(0, :users / 120) n;

-- query dictionary_add
SELECT rb_dictionary_add('known_keys', 'keyed_facts', 'buyer');
-- answer
SELECT count(*), max(id) FROM known_keys;
-- plain
INSERT INTO known_keys
SELECT buyer, (SELECT max(id) FROM known_keys) + row_number() OVER ()
FROM (SELECT DISTINCT buyer FROM keyed_facts WHERE NOT EXISTS (SELECT FROM known_keys WHERE key = buyer)) k;
-- answer
SELECT count(*), max(id) FROM known_keys;

-- query dictionary_encode_one
SELECT sum(rb_min(rb_dictionary_encode('known_keys', ARRAY[md5(n::text)])))
FROM generate_series(1, :users / 10000) n;
-- plain
SELECT sum((SELECT id FROM known_keys WHERE key = md5(n::text))) FROM generate_series(1, :users / 10000) n;

-- query dictionary_decode
SELECT count(*), max(key COLLATE "C")
FROM rb_dictionary_decode('known_keys', rb_fill('{}', 0, :users / 200)) key;
-- plain
SELECT count(*), max(key) FROM generate_series(0, :users / 200 - 1) id JOIN known_keys USING (id);
