slice_name: Revenue by transport
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: transport
  orientation: horizontal
  metrics: [revenue]
  row_limit: 100
  show_legend: false
  adhoc_filters:
    - expressionType: SIMPLE
      clause: WHERE
      subject: ts
      operator: TEMPORAL_RANGE
      comparator: "1993-01-01 : 1998-01-01"
dataset_uuid: 57bd021f-44a8-4f9b-abe7-1e639c8b3f54
uuid: 8453e68a-6f89-4ffd-916a-e279bdedfc86
version: "1.0.0"
