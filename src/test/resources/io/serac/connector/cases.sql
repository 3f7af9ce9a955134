-- Statements and their right results, for TestSqlCases. Each case has an empty schema, and each statement is one line.
--
--   STATEMENT                                 must succeed
--   STATEMENT --> [[1, "a"], [2, null]]       gives these rows, in this order if it ends with an ORDER BY
--   STATEMENT --> as the bundled connector    gives the rows that the bundled connector gives
--   STATEMENT --> reads at most 2 files       likewise, from so few files
--   STATEMENT --> refused                     fails, and not with GENERIC_INTERNAL_ERROR
--   /* bundled */ STATEMENT                   runs on the bundled connector, which sees the same tables
--   -- session: NAME=VALUE                    holds for the rest of the case

-- case: wide_decimal_comparison
CREATE TABLE t (id integer, p decimal(18,6), q decimal(18,6), w decimal(38,18))
INSERT INTO t VALUES (1, 5000, 4000, 50), (2, 2, 3, 1)
SELECT id FROM t WHERE p * q > 10000000 --> [[1]]
SELECT id FROM t ORDER BY p * q DESC LIMIT 1 --> [[1]]
SELECT id FROM t WHERE coalesce(w, 0) > 10 --> [[1]]
SELECT id FROM t WHERE w + w > 10 --> [[1]]
DELETE FROM t WHERE (p * q > 10000000) IS NOT TRUE --> [[1]]
SELECT id FROM t --> [[1]]

-- case: null_group_of_two_distincts
CREATE TABLE t AS SELECT * FROM (VALUES (BIGINT '1', 1), (2, 2), (NULL, 3)) v(k, v)
SELECT k, count(DISTINCT v), count(DISTINCT v + 1) FROM t GROUP BY 1 --> [[1, 1, 1], [2, 1, 1], [null, 1, 1]]
SELECT nullif(k, 1), count(DISTINCT v), sum(DISTINCT bitwise_not(v)) FROM t WHERE k IS NOT NULL GROUP BY 1 --> [[null, 1, -2], [2, 1, -3]]
-- session: distinct_aggregations_strategy=split_to_subqueries
SELECT k, count(DISTINCT v), count(DISTINCT bitwise_not(v)) FROM t GROUP BY 1 --> [[1, 1, 1], [2, 1, 1], [null, 1, 1]]

-- case: optimizer_never_ends
-- session: iterative_optimizer_timeout=5s
CREATE TABLE t AS SELECT 2 k, VARCHAR 'abc' s, VARCHAR '{"b": 1}' j, ARRAY[1, 5] a
SELECT k FROM t WHERE k = 2 AND regexp_like(s, 'a') --> [[2]]
SELECT k FROM t WHERE k = 2 AND length(s) BETWEEN 1 AND 30 --> [[2]]
SELECT k FROM t WHERE k = 2 AND json_extract_scalar(j, '$.b') = '1' --> [[2]]
SELECT k FROM t WHERE k = 2 AND a = ARRAY[1, 5] --> [[2]]
SELECT k FROM t WHERE k IN (1, 2) AND k < 5 AND nullif(length(s), 1) = 3 AND a IS NOT NULL --> [[2]]
SELECT k FROM t WHERE k = 2 AND any_match(a, x -> x > k) --> [[2]]
SELECT k FROM t WHERE s LIKE 'a%' AND regexp_replace(s, '(b)', x -> upper(x[1])) = 'b' AND k > 0 --> []

-- case: column_inside_a_lambda
CREATE TABLE t AS SELECT BIGINT '2' k, BIGINT '10' v, ARRAY[BIGINT '1', 5] a
SELECT CASE k WHEN v THEN 1 ELSE 0 END FROM t --> [[0]]
SELECT transform(a, x -> if(x > k, 1, 0)) FROM t --> [[[0, 1]]]
SELECT try(CASE WHEN k > 1 THEN v / k END) FROM t --> [[5]]
SELECT v + 1, try(CASE WHEN k > 1 THEN 10 / k END) FROM t --> [[11, 5]]
SELECT k, try(CASE WHEN k > 1 THEN 10 / k END) FROM t --> [[2, 5]]
SELECT k + 1, transform(a, x -> if(x > k, 1, 0)) FROM t --> [[3, [0, 1]]]
SELECT filter(a, x -> CASE WHEN x > k THEN true END) FROM t WHERE v = 10 --> [[[5]]]
SELECT sum(CASE k WHEN v THEN 1 ELSE 0 END) FROM t --> [[0]]
SELECT * FROM (SELECT k, v, a, "$path", "$partition", "$file_modified_time", try(CASE WHEN k > 1 THEN 10 / k END) FROM t)
UPDATE t SET v = CASE k WHEN v THEN 1 ELSE 0 END --> [[1]]
-- session: serac.projection_pushdown_enabled=false
SELECT k + 1, try(CASE WHEN k > 1 THEN 10 / k END) FROM t --> [[3, 5]]

-- case: unbound_variable
CREATE TABLE t AS SELECT BIGINT '2' k, BIGINT '10' v, 7 i, TIMESTAMP '2024-03-10 02:30:00.000000' ts
SELECT nullif(i + 1, k) FROM t --> [[8]]
SELECT k + 1 BETWEEN 1 AND if(v > 0, 3, 4) FROM t --> [[true]]
SELECT CAST(date_trunc('hour', ts) AS date) = DATE '2024-03-10' FROM t --> [[true]]

-- case: top_groups_out_of_order
-- session: task_concurrency=4
CREATE TABLE t AS SELECT rpad(CAST(n AS varchar), 20000, 'x') s, n v FROM UNNEST(sequence(1, 300)) u(n)
SELECT s, sum(v) FROM t GROUP BY s ORDER BY 2 DESC OFFSET 1 LIMIT 240 --> as the bundled connector
SELECT s, sum(v) FROM t GROUP BY s ORDER BY 2 DESC LIMIT 240 --> as the bundled connector
SELECT v, max(s) FROM t GROUP BY v ORDER BY 1 OFFSET 100 LIMIT 140 --> as the bundled connector
SELECT rpad(CAST(v AS varchar), 20000, 'y'), count(*) FROM t GROUP BY v ORDER BY v DESC OFFSET 1 LIMIT 240 --> as the bundled connector
SELECT a.v FROM t a JOIN (SELECT s FROM t GROUP BY s ORDER BY sum(v) DESC LIMIT 240) b ON a.s = b.s --> as the bundled connector
SELECT s, sum(v) FROM t WHERE v > (SELECT min(v) FROM t) GROUP BY s ORDER BY 2 DESC LIMIT 240 --> as the bundled connector

-- case: guarded_cast
CREATE TABLE t AS SELECT * FROM (VALUES (1, TIMESTAMP '200000-01-01 00:00:00.000000'), (2, TIMESTAMP '2024-01-01 00:00:00.000000')) v(id, ts)
SELECT CASE WHEN id = 2 THEN CAST(ts AS timestamp(3) with time zone) END FROM t ORDER BY id --> [[null], ["2024-01-01 00:00:00.000 UTC"]]

-- case: summary_after_widening
CREATE TABLE t (f real, v bigint) WITH (partitioning = ARRAY['f'])
INSERT INTO t VALUES (0.1, 1)
SELECT "$partition", sum(v) FROM t GROUP BY 1 --> [["f=0.1", 1]]
ALTER TABLE t ALTER COLUMN f SET DATA TYPE double
SELECT "$partition", sum(v) FROM t GROUP BY 1 --> [["f=0.10000000149011612", 1]]

-- case: orc_bounds_before_1970
/* bundled */ CREATE TABLE t WITH (format = 'ORC') AS SELECT TIMESTAMP '1969-12-31 23:59:59.499500' ts
SELECT (SELECT year(ts) FROM t GROUP BY 1) = (SELECT year(arbitrary(ts)) FROM t) --> [[true]]

-- case: function_of_a_partition_column
CREATE TABLE t WITH (partitioning = ARRAY['dt']) AS SELECT n id, CAST(date_add('day', -(n % 20), DATE '2026-12-26') AS varchar) dt FROM UNNEST(sequence(1, 2000)) u(n)
SELECT sum(id) FROM t WHERE date(dt) >= DATE '2026-12-25' --> reads at most 2 files
SELECT sum(id) FROM t WHERE replace(dt, '-', '') = '20261225' --> reads at most 1 files
SELECT sum(id) FROM t WHERE CASE WHEN dt LIKE '%25' THEN true WHEN dt LIKE '%24' THEN NULL ELSE false END --> reads at most 1 files
SELECT sum(id) FROM t WHERE to_hex(md5(to_utf8(dt))) = to_hex(md5(to_utf8('2026-12-25'))) AND bitwise_and(id, 3) = 1 --> reads at most 1 files
SELECT sum(id) FROM t WHERE contains(ARRAY['2026-12-25', '2026-12-24'], dt) --> reads at most 2 files
SELECT sum(id) FROM t WHERE reverse(normalize("$partition")) = '52-21-6202=td' --> reads at most 1 files
SELECT sum(id) FROM t WHERE levenshtein_distance(split_part(split_part("$path", 'dt=', 2), '/', 1), '2026-12-25') = 0 --> reads at most 1 files
SELECT count(*) FROM t WHERE reverse(normalize(dt)) = '52-21-6202' OR id = 2 --> [[101]]
SELECT count(*) BETWEEN 1 AND 99 FROM t WHERE reverse(normalize(dt)) = '52-21-6202' AND random(length(dt) - 8) = 0 --> [[true]]
DELETE FROM t WHERE reverse(normalize(dt)) = '42-21-6202' --> reads at most 1 files
SELECT count(*) FROM t --> [[1900]]
INSERT INTO t VALUES (0, NULL), (-1, 'no date')
SELECT id FROM t WHERE reverse(normalize(dt)) IS NULL --> reads at most 1 files
SELECT count(*) FROM t WHERE CASE WHEN id > 0 THEN date(dt) = DATE '2026-12-25' END --> [[100]]
SELECT count(*) FROM t WHERE CASE WHEN dt = 'no date' THEN CAST(fail('no') AS boolean) END --> refused
ALTER TABLE t SET PROPERTIES partitioning = ARRAY['bucket(id, 1)']
INSERT INTO t VALUES (5000, '2026-12-25'), (5001, '2026-12-23')
SELECT sum(id) FROM t WHERE reverse(normalize(dt)) = '52-21-6202' --> reads at most 2 files

-- case: branch_has_the_tables_schema
CREATE TABLE t AS SELECT 1 k, 'old' gone
CREATE BRANCH work IN TABLE t
ALTER TABLE t EXECUTE create_tag(name => 'mark')
ALTER TABLE t DROP COLUMN gone
ALTER TABLE t ADD COLUMN added integer
SELECT * FROM t FOR VERSION AS OF 'mark' --> [[1, "old"]]
SELECT * FROM t FOR VERSION AS OF 'work' --> [[1, null]]
SELECT * FROM t FOR VERSION AS OF 'main' --> [[1, null]]
SELECT * FROM t FOR VERSION AS OF CAST('mark' AS varchar) --> [[1, "old"]]

-- case: name_of_a_renamed_partition_column
CREATE TABLE t WITH (partitioning = ARRAY['city']) AS SELECT 1 k, 'Oslo' city
ALTER TABLE t RENAME COLUMN city TO old_city
ALTER TABLE t ADD COLUMN city integer
SELECT * FROM t --> [[1, "Oslo", null]]

-- case: merge_sees_a_duplicate
-- session: join_distribution_type=PARTITIONED
CREATE TABLE t WITH (partitioning = ARRAY['bucket(a, 8)', 'bucket(b, 4)']) AS SELECT 'p' || CAST(n AS varchar) a, 'q' || CAST(n AS varchar) b, 1 v FROM UNNEST(sequence(1, 2500)) x(n)
CREATE TABLE s AS SELECT 'p' || CAST(n AS varchar) a, 'q' || CAST(n AS varchar) b, IF(n <= 2500, 1, -1) v FROM (SELECT i * 100 + j n FROM UNNEST(sequence(0, 399)) x(i), UNNEST(sequence(1, 100)) y(j))
MERGE INTO t USING s ON t.a = s.a AND t.b = s.b WHEN MATCHED AND s.v < 0 THEN DELETE WHEN MATCHED AND s.v > t.v THEN UPDATE SET v = s.v WHEN NOT MATCHED AND s.v > 0 THEN INSERT VALUES (s.a, s.b, s.v) --> [[0]]
CREATE TABLE few WITH (partitioning = ARRAY['bucket(k, 4)']) AS SELECT n k, 1 v FROM UNNEST(sequence(1, 100)) x(n)
CREATE TABLE alike WITH (partitioning = ARRAY['bucket(k, 4)']) AS SELECT n k, IF(n <= 100, 1, -1) v FROM UNNEST(sequence(1, 400)) x(n)
MERGE INTO few t USING alike s ON t.k = s.k WHEN MATCHED AND s.v > t.v THEN UPDATE SET v = s.v WHEN NOT MATCHED AND s.v > 0 THEN INSERT VALUES (s.k, s.v) --> [[0]]

-- case: internal_errors
CREATE TABLE t (ts timestamp(9)) WITH (format_version = 3, partitioning = ARRAY['ts'])
INSERT INTO t VALUES TIMESTAMP '2300-01-01 00:00:00' --> refused

-- case: long_name
CREATE TABLE "漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢" AS SELECT 1 id --> [[1]]
