version: 1
rain:
  rate_mm_h: 25
  distribution: marshall-palmer
  diameter_mm: 2
  min_diameter_mm: 0.3
  max_diameter_mm: 6
  gamma_shape: 3
  record_speed_tolerance: 0.6
air:
  pressure_pa: 101325
  temperature_c: 20
  humidity: 0.95
wind:
  velocity_m_s: [0, 0, 0]
  profile: uniform
  height_m: 10
  ground_m: -0.04
  roughness_m: 0.03
  gust_m_s: 0
  gust_period_s: 5
  unit: m
  up_axis: y
  origin_m: [0, 0, 0]
  position_m: [0, 0, 0]
  rotation_deg: [0, 0, 0]
  speed_scale: 1
  outside: inflow
  turbulence_m_s: 0
  eddy_m: 5
drag:
  model: beard
  scale: 1
  gravity_scale: 1
splash:
  model: bai-gosman
domain:
  min_m: [-0.07, -0.04, -0.04]
  max_m: [0.07, 0.04, 0]
  outside: drops
sim:
  dt_s: 0.025
  duration_s: 5
  seed: 1
  max_particles: 20000
  cpu_particles: 2000000
  detail_share: 0
  triangle_pieces: 1
  motion: true
  spin_up_s: 0
glass:
  particle_volume_ul: 0.25
  sleep: true
  line_friction: 50
  max_drops: 4000
  max_particles: 0
trace:
  interval_s: 0.1
  start_s: 0
  impacts: true
  collisions: true
  glass: true
  glass_particles: false
wakes:
  enabled: true
  spray: true
resolved:
  viscosity_scale: 1
  gravity_scale: 1
collisions:
  enabled: false
  max_diameter_mm: 8
  max_weight: 1000
sound:
  gain_db: 10
catch:
  target_error: 0.05
  size_edges_mm: [0.5, 1, 1.5, 2, 3, 4]
ground:
  water: false
ripples:
  enabled: true
  max_count: 200000
  min_slope: 0.012
render:
  ripple_speed: 1
  ripple_rings: 1
  ripple_visibility: 1
  ripple_half_resolution: false
  max_ripples: 500000
  crowns: true
  wind_waves: 1
  water_normal_map_size_m: 1
  water_normal_map_strength: 1
  water_normal_map_drift_m_s: [0.1, 0.04]
  quality: plain
  style: realistic
  culling: true
  sway: 1
  defocus: true
  adaptation: 0
  start_s: 1
  clusters: true
  occlusion_radius_m: 1
  reflections: true
  max_streaks: 1000000
  streaks: true
  streak_distance_m: 20
  listed_opacity: 0.002
  resolved_smoothing: 1
  speed: 1
  view: picture
  turbidity_per_m: 1
  water_color: [0.03, 0.036, 0.022]
sky:
  model: overcast
  ground_albedo: 0.06
  image_cd_m2: 100
  rotation_deg: 0
  cloud_shadow: 0
  cloud_size_m: 60
  cloud_velocity_m_s: [6, 2]
fog:
  height_m: 5
  albedo: [1, 1, 1]
  anisotropy: 0.7
  rain_height_m: 200
lightning:
  per_minute: 0
  distance_m: 2000
  illuminance_lx: 100
photo:
  holes: fill
  far_m: 1000
  highlights: 4
  sky: 5
  lens_wet_s: 0
  lens_wipe_s: 30
  lens_wind_m_s: 1.5
objects: []
materials: []
model_materials: []
gauges: []
panes:
- name: "lens"
  center_m: [0, 1, 0]
  size_m: [0.1, 0.06]
  normal: [0, 0, 1]
  bend_deg: [0, 0]
  camera: "main"
  distance_m: 0.02
  finish: window
  unevenness: 0.5
  mist: 0
  mist_time_s: 20
drains: []
ponds: []
cameras:
- name: "main"
  position_m: [0, 0, 0]
  look_at_m: [0, 0, -6]
  roll_deg: 0
  fov_y_deg: 50
  sensor_mm: [6.4, 4.8]
  f_number: 4
  exposure_s: 0.005
  lens_model: brown
  k1_k2_k3: [0, 0, 0]
  k4_k5_k6: [0, 0, 0]
  p1_p2: [0, 0]
  path_shift_m: [0, 0, 0]
  path_start_s: 0
  path_rate_hz: 10
  offset_m: [0, 0, 0]
  turn_deg: [0, 0, 0]
keyframes: []
lights: []
probes: []
details: []
disdrometers: []
wind_cases: []
resolved_drops: []
