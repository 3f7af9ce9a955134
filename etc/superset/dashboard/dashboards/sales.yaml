dashboard_title: Sales
slug: sales
published: true
position:
  DASHBOARD_VERSION_KEY: v2
  ROOT_ID:
    id: ROOT_ID
    type: ROOT
    children: [GRID_ID]
  GRID_ID:
    id: GRID_ID
    type: GRID
    children: [ROW-totals, ROW-trend, ROW-details, ROW-analysis]
  ROW-totals:
    id: ROW-totals
    type: ROW
    children: [CHART-revenue, CHART-line_items]
    meta:
      background: BACKGROUND_TRANSPARENT
  ROW-trend:
    id: ROW-trend
    type: ROW
    children: [CHART-monthly_revenue]
    meta:
      background: BACKGROUND_TRANSPARENT
  ROW-details:
    id: ROW-details
    type: ROW
    children: [CHART-ship_modes, CHART-segments, CHART-nations]
    meta:
      background: BACKGROUND_TRANSPARENT
  ROW-analysis:
    id: ROW-analysis
    type: ROW
    children: [CHART-transports, CHART-discounts]
    meta:
      background: BACKGROUND_TRANSPARENT
  CHART-revenue:
    id: CHART-revenue
    type: CHART
    children: []
    meta:
      chartId: 1
      uuid: a8b74946-d887-4f44-9298-b94873360248
      width: 6
      height: 22
  CHART-line_items:
    id: CHART-line_items
    type: CHART
    children: []
    meta:
      chartId: 2
      uuid: f6bc0f3a-d675-4196-ba2b-8d0268f49f6b
      width: 6
      height: 22
  CHART-monthly_revenue:
    id: CHART-monthly_revenue
    type: CHART
    children: []
    meta:
      chartId: 3
      uuid: 7c7ab14e-2a58-4d81-8d18-10aa06840375
      width: 12
      height: 42
  CHART-ship_modes:
    id: CHART-ship_modes
    type: CHART
    children: []
    meta:
      chartId: 4
      uuid: df9abca5-bb4e-4d65-8695-d658065f3f95
      width: 4
      height: 42
  CHART-segments:
    id: CHART-segments
    type: CHART
    children: []
    meta:
      chartId: 5
      uuid: 48684312-02ba-4123-994a-daeb2c7b9279
      width: 4
      height: 42
  CHART-nations:
    id: CHART-nations
    type: CHART
    children: []
    meta:
      chartId: 6
      uuid: 7628be86-3f0c-426d-9d61-66de28cbac6c
      width: 4
      height: 42
  CHART-transports:
    id: CHART-transports
    type: CHART
    children: []
    meta:
      chartId: 7
      uuid: 8453e68a-6f89-4ffd-916a-e279bdedfc86
      width: 6
      height: 32
  CHART-discounts:
    id: CHART-discounts
    type: CHART
    children: []
    meta:
      chartId: 8
      uuid: f4815110-5dca-416f-935e-8b6504c33e77
      width: 6
      height: 32
metadata:
  color_scheme: supersetColors
uuid: 52f5af82-4d59-4a0a-bfec-6fc0db056a2a
version: "1.0.0"
