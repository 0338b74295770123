# Open, level ground in calm air, and a gauge that should read the rain rate.
version: 1
rain: {rate_mm_h: 25}
domain: {min_m: [-5, 0, -5], max_m: [5, 8, 5]}
sky: {luminance_cd_m2: [0.08, 0.14, 0.28], horizon_cd_m2: [0.12, 0.18, 0.3]}
render: {ev100: 3}
objects:
  - {name: ground, shape: plane, size_m: [400, 0, 400], material: asphalt, color: [0.02, 0.02, 0.022], roughness: 0.26}
gauges:
  - {name: open, center_m: [0, 0.5, 0], size_m: [8, 8]}
cameras:
  - {name: main, position_m: [0, 0.7, 4.8], look_at_m: [0, 1.1, 0], fov_y_deg: 45}
lights:
  - {name: warm, position_m: [-3.5, 7.5, -7], color: [1, 0.78, 0.52], intensity_cd: 7000, range_m: 60}
  - {name: cool, position_m: [6, 7, -6], color: [0.55, 0.75, 1], intensity_cd: 5000, range_m: 60}
