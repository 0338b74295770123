# Along the night street at 36 km/h into a squall, from the driver's seat, with the wipers on. Every five seconds
# the three cars start again; the water on them stays.
version: 1
base: windscreen
rain: {rate_mm_h: 25}
wind: {velocity_m_s: [-5, 0, 0.4]}
domain: {min_m: [-31, -0.05, -4.7], max_m: [33, 5.95, 4.7]}
sim: {dt_s: 0.0166666667, spin_up_s: 300, cpu_particles: 500000, detail_share: 0}
render: {start_s: 1.9}
gauges:
  - {name: open, center_m: [-3, 3, 0], size_m: [6, 2]}
cameras:
  - {name: main, position_m: [-0.14, 0.95, -0.27], look_at_m: [7, 0.95, -0.2], focal_mm: 30, f_number: null, exposure_s: 0.004}
  - {name: eye, parent: own-car, position_m: [-0.14, 0.95, -0.27], look_at_m: [7, 0.95, -0.2], focal_mm: 30, f_number: 5.6}
  - {name: chase, parent: ahead, position_m: [-4.6, 0.7, -2.2], look_at_m: [-1, 0.5, 0], fov_y_deg: 45}
objects:
  - {name: own-car, position_m: [-28, 0.3, 1.3], velocity_m_s: [10, 0, 0], loop_s: 5}
  - {name: left-wiper, shape: wiper, wipe_pane: windscreen, wipe_parked_deg: 0, wipe_sweep_deg: 95}
  - {name: right-wiper, shape: wiper, wipe_pane: windscreen, wipe_parked_deg: 0, wipe_sweep_deg: 106}
  - {name: ahead, shape: car, variant: 9, position_m: [-19.5, 0.055, 1.3], velocity_m_s: [10, 0, 0], loop_s: 5}
  - {name: car-6, position_m: [28, 0.06, -1.2], rotation_deg: [0, 0, 0], velocity_m_s: [-10, 0, 0], loop_s: 5}
  # The walker keeps to the pavement.
  - {name: walker, position_m: [7, 0.13, -6.2], velocity_m_s: [-1.25, 0, 0], loop_s: 5}
keyframes: []
drains:
  - {name: north-1, center_m: [-27, 0, -4.25], size_m: [0.8, 0.5]}
  - {name: north-2, center_m: [-19, 0, -4.25], size_m: [0.8, 0.5]}
  - {name: north-3, center_m: [-11, 0, -4.25], size_m: [0.8, 0.5]}
  - {name: north-4, center_m: [-3, 0, -4.25], size_m: [0.8, 0.5]}
  - {name: north-5, center_m: [5, 0, -4.25], size_m: [0.8, 0.5]}
  - {name: north-6, center_m: [13, 0, -4.25], size_m: [0.8, 0.5]}
  - {name: north-7, center_m: [21, 0, -4.25], size_m: [0.8, 0.5]}
  - {name: north-8, center_m: [29, 0, -4.25], size_m: [0.8, 0.5]}
  - {name: south-1, center_m: [-27, 0, 4.25], size_m: [0.8, 0.5]}
  - {name: south-2, center_m: [-19, 0, 4.25], size_m: [0.8, 0.5]}
  - {name: south-3, center_m: [-11, 0, 4.25], size_m: [0.8, 0.5]}
  - {name: south-4, center_m: [-3, 0, 4.25], size_m: [0.8, 0.5]}
  - {name: south-5, center_m: [5, 0, 4.25], size_m: [0.8, 0.5]}
  - {name: south-6, center_m: [13, 0, 4.25], size_m: [0.8, 0.5]}
  - {name: south-7, center_m: [21, 0, 4.25], size_m: [0.8, 0.5]}
  - {name: south-8, center_m: [29, 0, 4.25], size_m: [0.8, 0.5]}
lights:
  - {name: own-car-left, parent: own-car, type: spot, position_m: [1.85, 0.4, -0.62], direction: [1, -0.12, 0], color: [1, 0.88, 0.7], intensity_cd: 700, range_m: 30, cone_deg: [4, 30], shadows: false}
  - {name: own-car-right, parent: own-car, type: spot, position_m: [1.85, 0.4, 0.62], direction: [1, -0.12, 0], color: [1, 0.88, 0.7], intensity_cd: 700, range_m: 30, cone_deg: [4, 30], shadows: false}
  - {name: ahead-left, parent: ahead, type: spot, position_m: [2.15, 0.65, -0.62], direction: [1, -0.12, 0], color: [1, 0.88, 0.7], intensity_cd: 700, range_m: 30, cone_deg: [4, 30], shadows: false}
  - {name: ahead-left-tail, parent: ahead, type: spot, position_m: [-2.25, 0.77, -0.62], direction: [-1, 0, 0], color: [1, 0.03, 0.02], intensity_cd: 20, range_m: 12, cone_deg: [30, 80], shadows: false}
  - {name: ahead-right, parent: ahead, type: spot, position_m: [2.15, 0.65, 0.62], direction: [1, -0.12, 0], color: [1, 0.88, 0.7], intensity_cd: 700, range_m: 30, cone_deg: [4, 30], shadows: false}
  - {name: ahead-right-tail, parent: ahead, type: spot, position_m: [-2.25, 0.77, 0.62], direction: [-1, 0, 0], color: [1, 0.03, 0.02], intensity_cd: 20, range_m: 12, cone_deg: [30, 80], shadows: false}
  - {name: car-6-left, parent: car-6, type: spot, position_m: [2.15, 0.65, -0.62], direction: [1, -0.12, 0], color: [1, 0.88, 0.7], intensity_cd: 700, range_m: 30, cone_deg: [4, 30], shadows: false}
  - {name: car-6-left-tail, parent: car-6, type: spot, position_m: [-2.25, 0.77, -0.62], direction: [-1, 0, 0], color: [1, 0.03, 0.02], intensity_cd: 20, range_m: 12, cone_deg: [30, 80], shadows: false}
  - {name: car-6-right, parent: car-6, type: spot, position_m: [2.15, 0.65, 0.62], direction: [1, -0.12, 0], color: [1, 0.88, 0.7], intensity_cd: 700, range_m: 30, cone_deg: [4, 30], shadows: false}
  - {name: car-6-right-tail, parent: car-6, type: spot, position_m: [-2.25, 0.77, 0.62], direction: [-1, 0, 0], color: [1, 0.03, 0.02], intensity_cd: 20, range_m: 12, cone_deg: [30, 80], shadows: false}
