table_name: sales_by_transport
schema: demo
sql: SELECT ts, transport, price, discount FROM demo.sales JOIN demo.ship_modes USING (ship_mode)
main_dttm_col: ts
metrics:
  - metric_name: revenue
    verbose_name: Revenue
    expression: "sum(price * (1 - discount))"
columns:
  - column_name: ts
    type: TIMESTAMP
    is_dttm: true
  - column_name: transport
    type: VARCHAR
  - column_name: price
    type: "DECIMAL(12, 2)"
  - column_name: discount
    type: "DECIMAL(12, 2)"
database_uuid: ca139b9c-6444-4859-a724-5564cad8a5f3
uuid: 57bd021f-44a8-4f9b-abe7-1e639c8b3f54
version: "1.0.0"
