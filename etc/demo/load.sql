CREATE SCHEMA IF NOT EXISTS demo;

CREATE TABLE IF NOT EXISTS demo.sales WITH (partitioning = ARRAY['month(ts)']) AS
SELECT
    CAST(l_shipdate AS timestamp(6)) + INTERVAL '1' SECOND * (l_orderkey * 7919 % 86400) AS ts,
    l_orderkey AS order_id,
    r_name AS region,
    n_name AS nation,
    c_mktsegment AS segment,
    l_shipmode AS ship_mode,
    l_quantity AS quantity,
    l_extendedprice AS price,
    l_discount AS discount
FROM tpch."sf0.1".lineitem
JOIN tpch."sf0.1".orders ON l_orderkey = o_orderkey
JOIN tpch."sf0.1".customer ON o_custkey = c_custkey
JOIN tpch."sf0.1".nation ON c_nationkey = n_nationkey
JOIN tpch."sf0.1".region ON n_regionkey = r_regionkey;

CREATE TABLE IF NOT EXISTS demo.ship_modes AS
SELECT * FROM (VALUES
    ('AIR', 'Air'), ('REG AIR', 'Air'), ('FOB', 'Sea'), ('SHIP', 'Sea'), ('RAIL', 'Land'), ('TRUCK', 'Land'), ('MAIL', 'Post')
) t(ship_mode, transport);
