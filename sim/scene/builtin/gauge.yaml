# Open, level ground in calm air, and a gauge that should read the rain rate.
version: 1
rain: {rate_mm_h: 25}
domain: {min_m: [-5, 0, -5], max_m: [5, 8, 5]}
sky: {luminance_cd_m2: [0.25, 0.33, 0.5]}
render: {ev100: 3}
objects:
  - {name: ground, shape: plane, size_m: [400, 0, 400], material: asphalt}
gauges:
  - {name: open, center_m: [0, 0.5, 0], size_m: [8, 8]}
cameras:
  - {name: main, position_m: [0, 1.2, 4.8], look_at_m: [0, 1.3, 0], fov_y_deg: 45}
lights:
  - {name: back, position_m: [-1.5, 5.5, -3], color: [1, 0.85, 0.65], intensity_cd: 5000, range_m: 30}
  - {name: side, position_m: [4, 3.5, 0], color: [0.65, 0.8, 1], intensity_cd: 1500, range_m: 20}
