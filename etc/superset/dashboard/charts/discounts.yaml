slice_name: Revenue at a discount over 5%
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: region
  orientation: horizontal
  metrics: [discounted_revenue]
  row_limit: 100
  show_legend: false
  adhoc_filters:
    - expressionType: SIMPLE
      clause: WHERE
      subject: ts
      operator: TEMPORAL_RANGE
      comparator: "1993-01-01 : 1998-01-01"
dataset_uuid: 81254d2f-293f-45e7-9a9e-395f310f3801
uuid: f4815110-5dca-416f-935e-8b6504c33e77
version: "1.0.0"
