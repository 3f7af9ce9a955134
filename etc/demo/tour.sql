--: A count comes from the table's metadata: no data file is opened.
SELECT count(*) FROM sales

--: A chart's first run reads the files, and keeps a summary of each.
SELECT region, sum(price * (1 - discount)) AS revenue FROM sales
WHERE ts >= TIMESTAMP '1993-01-10 00:00:00' GROUP BY region ORDER BY revenue DESC

--: With the planner extension, so does a chart with a join and a CASE.
SELECT transport, sum(CASE WHEN discount > 0.05 THEN price END) AS discounted FROM sales JOIN ship_modes USING (ship_mode)
WHERE ts >= TIMESTAMP '1993-01-10 00:00:00' GROUP BY transport ORDER BY transport

--: New rows arrive.
INSERT INTO sales VALUES (localtimestamp, 600001, 'EUROPE', 'FRANCE', 'BUILDING', 'RAIL', 40, 52000, 0.05)

--: The refresh, with its window moved, reads only the new file and the window's edge.
SELECT region, sum(price * (1 - discount)) AS revenue FROM sales
WHERE ts >= TIMESTAMP '1993-01-11 00:00:00' GROUP BY region ORDER BY revenue DESC

--: So does the refresh of the join.
SELECT transport, sum(CASE WHEN discount > 0.05 THEN price END) AS discounted FROM sales JOIN ship_modes USING (ship_mode)
WHERE ts >= TIMESTAMP '1993-01-11 00:00:00' GROUP BY transport ORDER BY transport

--: For each scan of sales so far: the files that came from summaries, and the files that were read.
SELECT files_from_summaries, files_read FROM system.scans WHERE table_name = 'sales' ORDER BY query_id

--: The latest rows: files are visited newest first, and the rest are skipped.
SELECT ts, nation, price FROM sales ORDER BY ts DESC LIMIT 3

--: One order: the other columns are decoded only for the rows that match.
SELECT ts, ship_mode, quantity, price FROM sales WHERE order_id = 4711 ORDER BY ts LIMIT 3

--: Every commit is a snapshot that can still be queried.
SELECT committed_at, snapshot_id, operation FROM "sales$snapshots" ORDER BY committed_at DESC LIMIT 3
