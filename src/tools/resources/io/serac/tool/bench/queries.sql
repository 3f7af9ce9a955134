-- {i} is the run number, so that no run repeats a literal. {window} is five years that slide by an hour a run.

--: floor/one_row
SELECT r_name FROM region WHERE r_regionkey = {i} % 5

--: metadata/count
SELECT count(*) FROM sales
--: metadata/count_position_deletes
SELECT count(*) FROM sales_pos
--: metadata/count_deletion_vectors
SELECT count(*) FROM sales_dv
--: metadata/count_equality_deletes
SELECT count(*) FROM upserts
--: metadata/min_max
SELECT min(ts), max(ts) FROM sales
--: metadata/count_range
SELECT count(*) FROM sales WHERE ts >= TIMESTAMP '1993-01-10 00:00:00' + INTERVAL '{i}' HOUR AND ts < TIMESTAMP '1998-01-10 00:00:00' + INTERVAL '{i}' HOUR
--: metadata/count_by_month
SELECT date_trunc('month', ts), count(*) FROM sales GROUP BY 1
--: metadata/count_many_files
SELECT count(*) FROM many
--: metadata/count_by_partition
SELECT day, count(*) FROM many GROUP BY day

--: planning/point
SELECT * FROM many WHERE id = 1234567 + {i} * 1009
--: planning/one_partition
SELECT checksum(id) FROM many WHERE day = 100 + {i}
--: planning/join
SELECT n_name, count(*) FROM many JOIN nation ON v = n_nationkey WHERE id BETWEEN 5000000 + {i} * 1000 AND 5000999 + {i} * 1000 GROUP BY n_name
--: planning/small_files
SELECT checksum(id) FROM many WHERE day BETWEEN {i} AND {i} + 49
--: planning/partitions_table
SELECT max(record_count) FROM "many$partitions"

--: scan/needle_order
SELECT * FROM sales WHERE l_orderkey = 9000001 + {i} * 32
--: scan/needle_part
SELECT * FROM sales WHERE l_partkey = 300000 + {i}
--: scan/dictionary_filter
SELECT checksum(l_orderkey), checksum(l_extendedprice), checksum(l_partkey) FROM sales WHERE l_shipmode = 'AIR' AND l_quantity = 1 + {i} % 50
--: scan/like
SELECT checksum(l_orderkey) FROM sales WHERE l_comment LIKE '%blithely ironic%' AND l_partkey <> {i}
--: scan/latest
SELECT * FROM sales WHERE l_partkey <> {i} ORDER BY ts DESC, l_orderkey, l_linenumber LIMIT 100
--: scan/top_price
SELECT * FROM sales WHERE l_partkey <> {i} ORDER BY l_extendedprice DESC, l_orderkey, l_linenumber LIMIT 100
--: scan/runtime_filter
SELECT checksum(l_orderkey), checksum(l_extendedprice), checksum(ts) FROM sales JOIN part ON l_partkey = p_partkey WHERE p_brand = 'Brand#23' AND p_size = 1 + {i} % 50

--: deletes/position
SELECT checksum(l_extendedprice) FROM sales_pos WHERE l_quantity <> 51 + {i}
--: deletes/vectors
SELECT checksum(l_extendedprice) FROM sales_dv WHERE l_quantity <> 51 + {i}
--: deletes/equality
SELECT checksum(l_extendedprice) FROM upserts WHERE l_quantity <> 51 + {i}

--: dashboard/big_number
SELECT sum(l_extendedprice) FROM sales WHERE {window} LIMIT 50000
--: dashboard/time_series
SELECT date_trunc('day', CAST(ts AS TIMESTAMP)) AS ts, sum(l_extendedprice) AS m FROM sales WHERE {window} GROUP BY date_trunc('day', CAST(ts AS TIMESTAMP)) ORDER BY m DESC LIMIT 10000
--: dashboard/series_limit
SELECT date_trunc('month', CAST(ts AS TIMESTAMP)) AS ts, l_shipmode, sum(l_extendedprice) AS m FROM sales JOIN (SELECT l_shipmode AS mode__, sum(l_extendedprice) AS inner__ FROM sales WHERE {window} GROUP BY l_shipmode ORDER BY inner__ DESC LIMIT 3) AS series_limit ON l_shipmode = mode__ WHERE {window} GROUP BY date_trunc('month', CAST(ts AS TIMESTAMP)), l_shipmode ORDER BY m DESC LIMIT 10000
--: dashboard/pie
SELECT l_shipmode, sum(l_extendedprice * (1 - l_discount)) AS m FROM sales WHERE {window} AND l_returnflag IN ('A', 'R') GROUP BY l_shipmode ORDER BY m DESC LIMIT 100
--: dashboard/pivot
SELECT l_returnflag, l_linestatus, l_shipinstruct, count(*) AS m, avg(l_quantity), max(l_discount) FROM sales WHERE {window} GROUP BY l_returnflag, l_linestatus, l_shipinstruct ORDER BY m DESC LIMIT 10000
--: dashboard/count_distinct
SELECT count(DISTINCT l_suppkey) FROM sales WHERE {window} LIMIT 50000
--: dashboard/filter_values
SELECT DISTINCT l_shipmode FROM sales LIMIT 10000
--: dashboard/with_deletes
SELECT date_trunc('week', CAST(ts AS TIMESTAMP)) AS ts, count(*) AS m, sum(l_quantity) FROM sales_pos WHERE {window} GROUP BY date_trunc('week', CAST(ts AS TIMESTAMP)) ORDER BY m DESC LIMIT 10000

--: bi/local_day
SELECT date_trunc('day', with_timezone(ts, 'UTC') AT TIME ZONE 'Europe/Berlin') AS t, sum(l_extendedprice) FROM sales WHERE {window} GROUP BY 1
--: bi/month_label
SELECT date_format(ts, '%Y-%m') AS t, count(*) FROM sales WHERE {window} GROUP BY 1
--: bi/text_dimension
SELECT lower(l_shipmode) || ' / ' || substr(l_shipinstruct, 1, 4) AS k, sum(l_quantity) FROM sales WHERE {window} GROUP BY 1
--: bi/search
SELECT l_shipmode, count(*) FROM sales WHERE {window} AND lower(l_comment) LIKE lower('%Ironic%') GROUP BY 1
--: bi/histogram
SELECT floor(l_extendedprice / 5000) * 5000 AS bin, count(*) FROM sales WHERE {window} GROUP BY 1
--: bi/lead_time
SELECT l_shipmode, avg(date_diff('day', l_shipdate, l_receiptdate)) FROM sales WHERE {window} GROUP BY 1
--: bi/spread
SELECT l_returnflag, round(stddev(l_extendedprice), 2), bool_or(l_discount > 0.09), max_by(ts, ts) FROM sales WHERE {window} GROUP BY 1
--: bi/approx_distinct
SELECT date_trunc('month', CAST(ts AS TIMESTAMP)) AS t, approx_distinct(l_partkey) FROM sales WHERE {window} GROUP BY 1
--: bi/two_distincts
SELECT l_linestatus, count(DISTINCT l_suppkey), count(DISTINCT l_shipmode), count(*) FROM sales WHERE {window} GROUP BY 1
--: bi/top_products
SELECT l_partkey, sum(l_extendedprice) AS m FROM sales WHERE {window} GROUP BY 1 ORDER BY m DESC, 1 LIMIT 10

--: conditional/case_measure
SELECT l_shipmode, sum(CASE WHEN l_returnflag = 'R' THEN l_extendedprice ELSE 0 END), sum(l_extendedprice) FROM sales WHERE {window} GROUP BY 1
--: conditional/case_dimension
SELECT CASE WHEN l_quantity < 10 THEN 'small' WHEN l_quantity < 30 THEN 'medium' ELSE 'large' END AS k, sum(l_extendedprice) FROM sales WHERE {window} GROUP BY 1
--: conditional/filter_clause
SELECT l_shipmode, count(*) FILTER (WHERE l_receiptdate > l_commitdate), count(*) FROM sales WHERE {window} GROUP BY 1
--: conditional/rollup
SELECT l_returnflag, l_shipmode, sum(l_extendedprice) FROM sales WHERE {window} GROUP BY ROLLUP (l_returnflag, l_shipmode)

--: star/by_region
SELECT region, sum(l_extendedprice) FROM sales JOIN suppliers ON l_suppkey = s_suppkey WHERE {window} GROUP BY 1
--: star/fiscal_quarter
SELECT fiscal_year, fiscal_quarter, sum(l_extendedprice * (1 - l_discount)) FROM sales JOIN calendar ON l_shipdate = d WHERE {window} GROUP BY 1, 2
--: star/brand_by_month
SELECT date_trunc('month', CAST(ts AS TIMESTAMP)) AS t, p_brand, sum(l_extendedprice) FROM sales JOIN products ON l_partkey = p_partkey WHERE {window} AND p_mfgr = 'Manufacturer#2' GROUP BY 1, 2
--: star/three_dimensions
SELECT fiscal_year, nation, p_mfgr, sum(l_extendedprice), count(*) FROM sales JOIN calendar ON l_shipdate = d JOIN suppliers ON l_suppkey = s_suppkey JOIN products ON l_partkey = p_partkey WHERE {window} AND region = 'ASIA' GROUP BY 1, 2, 3
--: star/left_join
SELECT p_container, avg(l_quantity) FROM sales LEFT JOIN products ON l_partkey = p_partkey WHERE {window} GROUP BY 1
--: star/member_of
SELECT l_shipmode, sum(l_extendedprice) FROM sales WHERE {window} AND l_suppkey IN (SELECT s_suppkey FROM suppliers WHERE region = 'EUROPE') GROUP BY 1

--: explore/filter_click
SELECT date_trunc('month', CAST(ts AS TIMESTAMP)) AS t, sum(l_extendedprice) FROM sales WHERE {window} AND l_shipmode = ARRAY['AIR', 'FOB', 'MAIL', 'RAIL', 'REG AIR', 'SHIP', 'TRUCK'][{i} % 7 + 1] AND l_returnflag = ARRAY['A', 'N', 'R'][{i} % 3 + 1] GROUP BY 1
--: explore/slider
SELECT l_shipinstruct, count(*), sum(l_extendedprice) FROM sales WHERE {window} AND l_quantity >= 2 + {i} GROUP BY 1

--: large/many_groups
SELECT l_orderkey, sum(l_quantity) AS m FROM sales WHERE l_partkey <> {i} GROUP BY 1 ORDER BY m DESC, 1 LIMIT 10
--: large/monthly_users
SELECT date_trunc('month', CAST(ts AS TIMESTAMP)) AS t, count(DISTINCT l_partkey) FROM sales WHERE {window} GROUP BY 1
--: large/many_summaries
SELECT v % 10, sum(id) FROM many WHERE day >= {i} GROUP BY 1

--: functions/time_zone
SELECT checksum(date_trunc('day', with_timezone(ts, 'UTC') AT TIME ZONE 'Europe/Berlin')) FROM sales WHERE l_partkey <> {i}
--: functions/date_arithmetic
SELECT checksum(date_add('month', 1, ts)), checksum(date_diff('day', l_shipdate, l_receiptdate)) FROM sales WHERE l_partkey <> {i}
--: functions/date_format
SELECT checksum(date_format(ts, '%Y-%m-%d %H:%i:%s')) FROM sales WHERE l_partkey <> {i}
--: functions/strings
SELECT checksum(upper(substr(l_comment, 3, 12)) || l_shipmode), checksum(length(trim(l_comment))) FROM sales WHERE l_partkey <> {i}
--: functions/casts
SELECT checksum(CAST(l_orderkey AS varchar)), checksum(try_cast(substr(CAST(l_partkey AS varchar), 2) AS integer)) FROM sales WHERE l_partkey <> {i}
--: functions/choices
SELECT checksum(coalesce(nullif(l_comment, 'x'), l_shipmode)) FROM sales WHERE l_partkey <> {i}
--: functions/regexp
SELECT checksum(regexp_extract(l_comment, '(\w+)ly', 1)) FROM lineitem WHERE l_partkey <> {i}
--: functions/rounding
SELECT checksum(round(l_extendedprice, 1)), checksum(greatest(abs(l_partkey - l_suppkey), 100)) FROM sales WHERE l_partkey <> {i}
--: functions/json
SELECT checksum(json_extract_scalar('{"id": 1, "note": "' || l_comment || '"}', '$.note')) FROM lineitem WHERE l_partkey <> {i}

--: kernels/pricing_summary
SELECT l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice), sum(l_extendedprice * (1 - l_discount)), sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)), avg(l_quantity), avg(l_extendedprice), avg(l_discount), count(*) FROM sales WHERE l_shipdate <= DATE '1998-09-02' - INTERVAL '{i}' DAY GROUP BY l_returnflag, l_linestatus
--: kernels/revenue_change
SELECT sum(l_extendedprice * l_discount) FROM sales WHERE {window} AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24
--: kernels/arithmetic
SELECT l_shipmode, sum(l_extendedprice * (1 - l_discount) - l_quantity * l_tax), sum(l_partkey * 3 + l_suppkey * 2 - l_linenumber), sum(l_quantity * l_discount + l_tax * 10) FROM sales WHERE l_extendedprice * (1 - l_discount) > l_quantity * 1000 + {i} AND l_partkey + l_suppkey * 4 > 100000 GROUP BY l_shipmode
--: kernels/tiny_pricing_summary
SELECT l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice), sum(l_extendedprice * (1 - l_discount)), sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)), avg(l_quantity), avg(l_extendedprice), avg(l_discount), count(*) FROM sales WHERE ts >= TIMESTAMP '1995-03-10 00:00:00' + INTERVAL '{i}' HOUR AND ts < TIMESTAMP '1995-03-11 00:00:00' + INTERVAL '{i}' HOUR GROUP BY l_returnflag, l_linestatus
--: kernels/tiny_arithmetic
SELECT l_shipmode, sum(l_extendedprice * (1 - l_discount) - l_quantity * l_tax), sum(l_partkey * 3 + l_suppkey * 2 - l_linenumber), sum(l_quantity * l_discount + l_tax * 10) FROM sales WHERE l_extendedprice * (1 - l_discount) > l_quantity * 1000 + {i} AND l_partkey + l_suppkey * 4 > 100000 AND ts >= TIMESTAMP '1995-03-10 00:00:00' + INTERVAL '{i}' HOUR AND ts < TIMESTAMP '1995-03-11 00:00:00' + INTERVAL '{i}' HOUR GROUP BY l_shipmode

--: write/lineitem
CREATE TABLE {table} AS SELECT * FROM bench.lineitem
--: write/sales
CREATE TABLE {table} WITH (partitioning = ARRAY['month(ts)']) AS SELECT * FROM bench.sales

--: scale/files
SELECT (SELECT count(*) FROM files) = {size} * 100 AND (SELECT checksum(id) FROM files WHERE id = 42) = checksum(BIGINT '42')
--: scale/snapshots
SELECT (SELECT sum(id) FROM snapshots) = 4950 AND (SELECT count(*) FROM "snapshots$snapshots") = {size}
--: scale/columns
SELECT sum(c1) = 49995000 AND max(c99) = 9999 FROM columns
--: scale/position_deletes
SELECT count(*) = {size} * 99 AND count_if(id % 100 = id / 100 % 100) = 0 FROM position_deletes
--: scale/equality_deletes
SELECT count(*) = 10000 - {size} AND coalesce(min(id), {size}) = {size} FROM equality_deletes
