-- Tiny queries of the usual shapes, which exercise the engine and hardly the connector.
SELECT n_name FROM nation WHERE n_nationkey = {i} % 25;
SELECT count(*), max(n_name) FROM nation WHERE n_nationkey <> {i};
SELECT n_regionkey, sum(n_nationkey * 2) AS m FROM nation WHERE n_nationkey BETWEEN 1 AND {i} GROUP BY 1 ORDER BY m DESC LIMIT 10;
SELECT r_name, count(*) FROM nation JOIN region ON n_regionkey = r_regionkey WHERE n_nationkey < {i} GROUP BY r_name;
