-- The benchmark's tables. The bundled connector writes them, so that Serac does not shape their files.

--: sales
CREATE TABLE sales WITH (partitioning = ARRAY['month(ts)']) AS
SELECT *, CAST(l_shipdate AS timestamp(6)) + INTERVAL '1' SECOND * (l_orderkey * 7919 % 86400) AS ts
FROM tpch.sf3.lineitem;

--: sales_pos
CREATE TABLE sales_pos WITH (partitioning = ARRAY['month(ts)'], format_version = 2) AS SELECT * FROM sales;
DELETE FROM sales_pos WHERE l_partkey % 100 = 1;
DELETE FROM sales_pos WHERE l_partkey % 100 = 21;
DELETE FROM sales_pos WHERE l_partkey % 100 IN (41, 61, 81);

--: sales_dv
CREATE TABLE sales_dv WITH (partitioning = ARRAY['month(ts)'], format_version = 3) AS SELECT * FROM sales;
DELETE FROM sales_dv WHERE l_partkey % 20 = 1;

--: region
CREATE TABLE region AS SELECT * FROM tpch.sf1.region;

--: nation
CREATE TABLE nation AS SELECT * FROM tpch.sf1.nation;

--: supplier
CREATE TABLE supplier AS SELECT * FROM tpch.sf1.supplier;

--: customer
CREATE TABLE customer AS SELECT * FROM tpch.sf1.customer;

--: part
CREATE TABLE part AS SELECT * FROM tpch.sf1.part;

--: partsupp
CREATE TABLE partsupp AS SELECT * FROM tpch.sf1.partsupp;

--: orders
CREATE TABLE orders AS SELECT * FROM tpch.sf1.orders;

--: lineitem
CREATE TABLE lineitem AS SELECT * FROM tpch.sf1.lineitem;

--: upserts
CREATE TABLE upserts AS SELECT * FROM lineitem;

--: many
CREATE TABLE many (id bigint, day integer, v bigint) WITH (partitioning = ARRAY['day']);

--: products
CREATE TABLE products AS SELECT * FROM tpch.sf3.part;

--: suppliers
CREATE TABLE suppliers AS
SELECT s_suppkey, s_name, s_acctbal, n_name AS nation, r_name AS region
FROM tpch.sf3.supplier JOIN tpch.sf3.nation ON s_nationkey = n_nationkey JOIN tpch.sf3.region ON n_regionkey = r_regionkey;

--: calendar
CREATE TABLE calendar AS
SELECT d, year(d + INTERVAL '3' MONTH) AS fiscal_year, quarter(d + INTERVAL '3' MONTH) AS fiscal_quarter, day_of_week(d) > 5 AS weekend
FROM UNNEST(sequence(DATE '1992-01-01', DATE '1999-12-31')) t(d);
