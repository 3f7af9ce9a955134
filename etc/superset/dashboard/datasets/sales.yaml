table_name: sales
schema: demo
main_dttm_col: ts
metrics:
  - metric_name: count
    verbose_name: Line items
    expression: "count(*)"
  - metric_name: revenue
    verbose_name: Revenue
    expression: "sum(price * (1 - discount))"
  - metric_name: average_price
    verbose_name: Average price
    expression: "avg(price)"
  - metric_name: discounted_revenue
    verbose_name: Revenue at a discount over 5%
    expression: "sum(CASE WHEN discount > 0.05 THEN price * (1 - discount) ELSE 0 END)"
columns:
  - column_name: ts
    type: TIMESTAMP
    is_dttm: true
  - column_name: order_id
    type: BIGINT
  - column_name: region
    type: VARCHAR
  - column_name: nation
    type: VARCHAR
  - column_name: segment
    type: VARCHAR
  - column_name: ship_mode
    type: VARCHAR
  - column_name: quantity
    type: "DECIMAL(12, 2)"
  - column_name: price
    type: "DECIMAL(12, 2)"
  - column_name: discount
    type: "DECIMAL(12, 2)"
database_uuid: ca139b9c-6444-4859-a724-5564cad8a5f3
uuid: 81254d2f-293f-45e7-9a9e-395f310f3801
version: "1.0.0"
