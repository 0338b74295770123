# A drop of 2 mm lands beside another on a waxed tile, spreads, merges with it and draws back. All is
# over in 40 ms. The sun has just set behind a hedge, in which small lamps hang.
version: 1
rain: {rate_mm_h: 0}
ground: {water: false}
domain: {min_m: [-0.03, 0, -0.03], max_m: [0.03, 0.04, 0.03]}
sim: {dt_s: 0.0001, duration_s: 0.04, max_particles: 1000}
trace: {interval_s: 0.0005}
resolved: {contact_angle_deg: 130}
resolved_drops:
  - {name: resting, diameter_mm: 2, position_m: [0.0012, 0, 0], resting: true}
  - {name: falling, diameter_mm: 2, position_m: [-0.0012, 0.003, 0], velocity_m_s: [0, -0.8, 0]}
sky: {model: dusk, luminance_cd_m2: [0.6, 3, 10], horizon_cd_m2: [5, 12, 17], rotation_deg: -14, ground_albedo: 0.004}
render: {start_s: 0.0012, speed: 0.003, ev100: 4.9, contrast: 1.3, saturation: 1.2, vignette: 0.35, probes: true}
lights:
  - {name: key, type: sun, direction: [-0.6, -0.42, 0.68], color: [1, 0.8, 0.55], illuminance_lx: 900, width_deg: 5}
  - {name: fill, type: sun, direction: [0.6, -0.7, -0.4], color: [0.7, 0.85, 1], illuminance_lx: 70, width_deg: 10}
cameras:
  - {name: main, position_m: [0, 0.006, 0.03], look_at_m: [0, 0.0013, 0], focal_mm: 25, sensor_mm: [9.6, 5.4], f_number: 28}
  - {name: low, position_m: [0, 0.0032, 0.03], look_at_m: [0, 0.0012, 0], focal_mm: 25, sensor_mm: [9.6, 5.4], f_number: 28}
  - {name: above, position_m: [0.005, 0.014, 0.026], look_at_m: [0, 0.0008, 0], focal_mm: 25, sensor_mm: [9.6, 5.4], f_number: 36}
objects:
  - {name: tile, shape: cylinder, size_m: [0.05, 0.003, 0.05], position_m: [0, -0.0015, 0.012], material: plastic, color: [0.004, 0.036, 0.09], metallic: 0.3, roughness: 0.06}
  - {name: hedge, shape: box, size_m: [3, 0.3, 0.02], position_m: [0, -0.15, -0.7], material: plastic, color: [0.02, 0.07, 0.11], roughness: 1}
  - {name: lamp-1, shape: sphere, scale: 0.004, position_m: [-0.120, -0.037, -0.45], luminance_cd_m2: [200, 94, 24]}
  - {name: lamp-2, shape: sphere, scale: 0.004, position_m: [-0.107, -0.036, -0.55], luminance_cd_m2: [90, 61, 27]}
  - {name: lamp-3, shape: sphere, scale: 0.004, position_m: [-0.068, -0.034, -0.38], luminance_cd_m2: [185, 87, 22]}
  - {name: lamp-4, shape: sphere, scale: 0.004, position_m: [-0.068, -0.022, -0.45], luminance_cd_m2: [6, 26, 36]}
  - {name: lamp-5, shape: sphere, scale: 0.004, position_m: [-0.065, -0.042, -0.55], luminance_cd_m2: [164, 112, 49]}
  - {name: lamp-6, shape: sphere, scale: 0.004, position_m: [-0.035, -0.040, -0.38], luminance_cd_m2: [32, 15, 4]}
  - {name: lamp-7, shape: sphere, scale: 0.004, position_m: [-0.006, -0.023, -0.45], luminance_cd_m2: [35, 16, 4]}
  - {name: lamp-8, shape: sphere, scale: 0.004, position_m: [0.010, -0.054, -0.55], luminance_cd_m2: [17, 78, 108]}
  - {name: lamp-9, shape: sphere, scale: 0.004, position_m: [0.021, -0.024, -0.38], luminance_cd_m2: [171, 116, 51]}
  - {name: lamp-10, shape: sphere, scale: 0.004, position_m: [0.034, -0.039, -0.45], luminance_cd_m2: [90, 42, 11]}
  - {name: lamp-11, shape: sphere, scale: 0.004, position_m: [0.063, -0.026, -0.55], luminance_cd_m2: [75, 35, 9]}
  - {name: lamp-12, shape: sphere, scale: 0.004, position_m: [0.055, -0.038, -0.38], luminance_cd_m2: [43, 29, 13]}
  - {name: lamp-13, shape: sphere, scale: 0.004, position_m: [0.076, -0.031, -0.45], luminance_cd_m2: [300, 141, 36]}
  - {name: lamp-14, shape: sphere, scale: 0.004, position_m: [0.104, -0.030, -0.55], luminance_cd_m2: [14, 61, 84]}
  - {name: lamp-15, shape: sphere, scale: 0.004, position_m: [0.098, -0.033, -0.38], luminance_cd_m2: [114, 78, 34]}
  - {name: lamp-16, shape: sphere, scale: 0.004, position_m: [0.154, -0.028, -0.45], luminance_cd_m2: [200, 94, 24]}
  - {name: lamp-17, shape: sphere, scale: 0.004, position_m: [-0.197, -0.029, -0.55], luminance_cd_m2: [23, 104, 143]}
