# A bus shelter on open ground in calm air, with one gauge in the open and one under the roof.
version: 1
rain: {rate_mm_h: 25}
domain: {min_m: [-6, 0, -4], max_m: [6, 6, 6]}
sky: {luminance_cd_m2: [0.25, 0.33, 0.5]}
render: {ev100: 3}
objects:
  - {name: ground, shape: plane, size_m: [400, 0, 400], material: asphalt}
  - {name: shelter, shape: shelter, size_m: [4.2, 2.6, 1.8], material: metal}
  - {name: lamp, shape: lamp, position_m: [3.2, 0, -1.5], material: metal}
gauges:
  - {name: open, center_m: [0, 0.5, 3.5], size_m: [8, 3]}
  - {name: sheltered, center_m: [0, 1, 0], size_m: [3, 1]}
cameras:
  - {name: main, position_m: [-3.6, 1.5, 5.6], look_at_m: [0.7, 2.1, 0], fov_y_deg: 50}
lights:
  - {name: lamp, position_m: [3.2, 4.3, -1.5], color: [1, 0.7, 0.4], intensity_cd: 1500, range_m: 25}
  - {name: ceiling, type: spot, position_m: [0, 2.3, 0], color: [0.7, 0.85, 1], intensity_cd: 200, cone_deg: [50, 88], range_m: 8}
