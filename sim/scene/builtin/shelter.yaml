# A bus shelter on open ground in calm air, with one gauge in the open and one under the roof.
version: 1
rain: {rate_mm_h: 25}
sim: {spin_up_s: 45}
domain: {min_m: [-6, 0, -4], max_m: [6, 6, 6]}
sky: {luminance_cd_m2: [0.08, 0.14, 0.28], horizon_cd_m2: [0.12, 0.18, 0.3], ground_albedo: 0.06}
render: {ev100: 3}
objects:
  - {name: ground, shape: plane, size_m: [400, 0, 400], material: asphalt}
  - {name: shelter, shape: shelter, size_m: [4.2, 2.6, 1.8]}
  - {name: lamp, shape: lamp, position_m: [4, 0, -0.6]}
gauges:
  - {name: open, center_m: [0, 0.5, 3.5], size_m: [8, 3]}
  - {name: sheltered, center_m: [0, 1, 0], size_m: [3, 1]}
cameras:
  - {name: main, position_m: [-2.4, 1.6, 5.8], look_at_m: [1, 1.75, 0], fov_y_deg: 54}
lights:
  - {name: lamp, position_m: [4, 4.3, -0.6], color: [1, 0.7, 0.4], intensity_cd: 1200, range_m: 40}
  - {name: ceiling, type: spot, position_m: [0, 2.3, 0], color: [0.7, 0.85, 1], intensity_cd: 200, cone_deg: [50, 88], range_m: 8}
  - {name: dusk, type: sun, direction: [-0.15, -0.7, 1], color: [0.5, 0.7, 1], illuminance_lx: 20}
