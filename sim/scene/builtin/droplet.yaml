# A drop of 2 mm lands beside another, spreads, and merges with it. All is over in 40 ms.
version: 1
rain: {rate_mm_h: 0}
ground: {water: false}
domain: {min_m: [-0.03, 0, -0.03], max_m: [0.03, 0.04, 0.03]}
sim: {dt_s: 0.0001, duration_s: 0.04, max_particles: 1000}
objects:
  - {name: table, shape: plane, size_m: [0.4, 0.4], material: plastic}
resolved: {contact_angle_deg: 105}
resolved_drops:
  - {name: resting, diameter_mm: 2, position_m: [0.0012, 0.0003, 0]}
  - {name: falling, diameter_mm: 2, position_m: [-0.0014, 0.003, 0], velocity_m_s: [0, -0.7, 0]}
cameras:
  - {name: main, position_m: [0, 0.008, 0.03], look_at_m: [0, 0.0015, 0], fov_y_deg: 12}
