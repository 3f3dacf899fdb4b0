-- New and returning buyers, from orders whose buyers have text keys.

CREATE EXTENSION IF NOT EXISTS roaringbitmap;

CREATE TABLE orders (day date, buyer text, channel text, category text);
INSERT INTO orders VALUES
  ('2025-03-01', 'A', 'online', 'televisions'),
  ('2025-03-01', 'C', 'online', 'air conditioners'),
  ('2025-03-01', 'B', 'store',  'televisions'),
  ('2025-03-02', 'A', 'online', 'air conditioners'),
  ('2025-03-02', 'C', 'store',  'air conditioners'),
  ('2025-03-02', 'D', 'online', 'washers'),
  ('2025-03-03', 'A', 'online', 'washers'),
  ('2025-03-03', 'B', 'store',  'televisions'),
  ('2025-03-03', 'D', 'online', 'washers'),
  ('2025-03-03', 'E', 'store',  'washers');

SELECT rb_dictionary_create('buyer_ids');

-- Each group has up to two rows a day: flag 1 is that day's buyers, and flag 2 all buyers so far.
-- The first two tables are cubes, which roll up the third.
CREATE TABLE by_channel (
  day date, flag int, channel text, buyers roaringbitmap NOT NULL,
  PRIMARY KEY (day, flag, channel));
CREATE TABLE by_category (
  day date, flag int, category text, buyers roaringbitmap NOT NULL,
  PRIMARY KEY (day, flag, category));
CREATE TABLE by_channel_and_category (
  day date, flag int, channel text, category text, buyers roaringbitmap NOT NULL,
  PRIMARY KEY (day, flag, channel, category));

-- Load days in order. A load replaces its day's rows, so it is safe to repeat.
CREATE PROCEDURE load_day(today date) LANGUAGE sql AS $$
  SELECT rb_dictionary_add('buyer_ids',
                           ARRAY(SELECT DISTINCT buyer FROM orders WHERE day = today ORDER BY 1));

  DELETE FROM by_channel_and_category WHERE day = today;
  DELETE FROM by_channel WHERE day = today;
  DELETE FROM by_category WHERE day = today;

  INSERT INTO by_channel_and_category
  SELECT today, 1, channel, category, rb_or_agg(rb_build(ARRAY[id::int]))
  FROM orders JOIN buyer_ids ON key = buyer
  WHERE day = today GROUP BY channel, category;

  INSERT INTO by_channel_and_category
  SELECT today, 2, channel, category, rb_or_agg(buyers)
  FROM by_channel_and_category
  WHERE (day, flag) IN ((today - 1, 2), (today, 1)) GROUP BY channel, category;

  INSERT INTO by_channel
  SELECT day, flag, channel, rb_or_agg(buyers)
  FROM by_channel_and_category WHERE day = today GROUP BY day, flag, channel;

  INSERT INTO by_category
  SELECT day, flag, category, rb_or_agg(buyers)
  FROM by_channel_and_category WHERE day = today GROUP BY day, flag, category;
$$;

CALL load_day('2025-03-01');
CALL load_day('2025-03-02');
CALL load_day('2025-03-02');
CALL load_day('2025-03-03');

TABLE buyer_ids ORDER BY id;
--  key | id
-- -----+----
--  A   |  0
--  B   |  1
--  C   |  2
--  D   |  3
--  E   |  4

-- New online buyers on 2 March: the history is {A, C}, and the day's buyers are {A, D}.
SELECT rb_andnot_cardinality(today.buyers, history.buyers) AS new_online,
       ARRAY(SELECT rb_dictionary_decode('buyer_ids', today.buyers - history.buyers)) AS who
FROM by_channel AS today JOIN by_channel AS history USING (channel)
WHERE channel = 'online' AND (today.day, today.flag) = ('2025-03-02', 1)
  AND (history.day, history.flag) = ('2025-03-01', 2);
--  new_online | who
-- ------------+-----
--           1 | {D}

-- New to each category, and of those, new online as well. Washers have no history row, so without
-- the outer join and coalesce their answer would be missing or NULL.
WITH new_online AS (
  SELECT rb_or_agg(buyers) FILTER (WHERE (day, flag) = ('2025-03-02', 1))
       - rb_or_agg(buyers) FILTER (WHERE (day, flag) = ('2025-03-01', 2)) AS buyers
  FROM by_channel WHERE channel = 'online'
), new_to_category AS (
  SELECT today.category, today.buyers - coalesce(history.buyers, '{}') AS buyers
  FROM by_category AS today
  LEFT JOIN by_category AS history
    ON (history.day, history.flag, history.category) = (today.day - 1, 2, today.category)
  WHERE (today.day, today.flag) = ('2025-03-02', 1)
)
SELECT category,
       ARRAY(SELECT rb_dictionary_decode('buyer_ids', c.buyers)) AS who,
       rb_cardinality(c.buyers) AS new_buyers,
       rb_and_cardinality(c.buyers, o.buyers) AS also_new_online
FROM new_to_category AS c, new_online AS o ORDER BY category;
--      category     | who | new_buyers | also_new_online
-- ------------------+-----+------------+-----------------
--  air conditioners | {A} |          1 |               0
--  washers          | {D} |          1 |               1

-- Retention: how many of each day's first-time buyers bought 0, 1 and 2 days later.
WITH days AS (
  SELECT day, rb_or_agg(buyers) FILTER (WHERE flag = 1) AS buyers,
         rb_or_agg(buyers) FILTER (WHERE flag = 2) AS so_far
  FROM by_channel GROUP BY day
), cohorts AS (
  SELECT day, buyers - lag(so_far, 1, '{}') OVER (ORDER BY day) AS buyers FROM days
)
SELECT to_char(cohorts.day, 'DD Mon') AS cohort,
       array_agg(rb_and_cardinality(cohorts.buyers, days.buyers) ORDER BY days.day) AS retained
FROM cohorts JOIN days ON days.day >= cohorts.day
GROUP BY cohorts.day ORDER BY cohorts.day;
--  cohort | retained
-- --------+----------
--  01 Mar | {3,2,2}
--  02 Mar | {1,1}
--  03 Mar | {1}

-- A funnel: each step keeps those who also took all the steps before it.
SELECT category, rb_and_cardinality_agg(coalesce(buyers, '{}')) OVER (ORDER BY day) AS remaining
FROM (VALUES (date '2025-03-01', 1, 'televisions'),
             (date '2025-03-02', 1, 'air conditioners'),
             (date '2025-03-03', 1, 'washers')) AS steps (day, flag, category)
LEFT JOIN by_category USING (day, flag, category) ORDER BY day;
--      category     | remaining
-- ------------------+-----------
--  televisions      |         2
--  air conditioners |         1
--  washers          |         1

-- Any table that has a query's dimensions can answer it, for a union counts no one twice.
CREATE TABLE cubes (cube regclass PRIMARY KEY, dimensions text[] NOT NULL);
INSERT INTO cubes VALUES
  ('by_channel', '{channel}'),
  ('by_category', '{category}'),
  ('by_channel_and_category', '{channel,category}');
ANALYZE by_channel, by_category, by_channel_and_category;

-- `filter` gives a value for each dimension that it names. The cube with the fewest rows answers.
CREATE FUNCTION count_buyers(first_day date, last_day date, filter jsonb,
                             OUT answered_by regclass, OUT buyers bigint)
LANGUAGE plpgsql STABLE AS $$
BEGIN
  SELECT cube INTO answered_by
  FROM cubes JOIN pg_class ON pg_class.oid = cube
  WHERE dimensions @> ARRAY(SELECT jsonb_object_keys(filter))
  ORDER BY reltuples, cardinality(dimensions) LIMIT 1;
  IF NOT FOUND THEN
    RAISE 'no cube has the dimensions of %', filter;
  END IF;

  EXECUTE format('SELECT coalesce(rb_or_cardinality_agg(buyers), 0) FROM %s
                  WHERE flag = 1 AND day BETWEEN $1 AND $2 %s',
                 answered_by,
                 (SELECT string_agg(format('AND %I = %L', key, value), ' ')
                  FROM jsonb_each_text(filter)))
  INTO buyers USING first_day, last_day;
END $$;

SELECT filter, answer.*
FROM (VALUES (jsonb '{}'), ('{"category": "washers"}'),
             ('{"channel": "store", "category": "washers"}')) AS questions (filter),
     count_buyers('2025-03-01', '2025-03-03', filter) AS answer;
--                    filter                    |       answered_by       | buyers
-- ---------------------------------------------+-------------------------+--------
--  {}                                          | by_channel              |      5
--  {"category": "washers"}                     | by_category             |      3
--  {"channel": "store", "category": "washers"} | by_channel_and_category |      1
