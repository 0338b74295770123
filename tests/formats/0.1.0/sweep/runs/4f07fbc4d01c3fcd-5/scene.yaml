version: 1
rain:
  rate_mm_h: 10
  distribution: gamma
  diameter_mm: 2
  min_diameter_mm: 1
  max_diameter_mm: 6
  gamma_shape: 2
  record_speed_tolerance: 0.6
air:
  pressure_pa: 101325
  temperature_c: 12
  humidity: 0.9
wind:
  velocity_m_s: [0, 0, -2]
  profile: uniform
  height_m: 10
  ground_m: 0
  roughness_m: 0.03
  gust_m_s: 0.3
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
  min_m: [-0.2, 0, -0.2]
  max_m: [0.2, 0.4, 0.2]
  outside: haze
sim:
  dt_s: 0.01
  duration_s: 0.1
  seed: 5
  max_particles: 2000
  cpu_particles: 2000000
  detail_share: 0
  triangle_pieces: 1
  motion: true
  spin_up_s: 0
glass:
  particle_volume_ul: 0.25
  sleep: true
  line_friction: 50
  max_drops: 500
  max_particles: 500
trace:
  interval_s: 0.05
  start_s: 0
  impacts: true
  collisions: true
  glass: true
  glass_particles: true
ground:
  moving_patch_m: 0.1
  water: true
  cell_m: 0.05
  patch_m: 0.1
wakes:
  enabled: true
  spray: true
resolved:
  viscosity_scale: 1
  gravity_scale: 1
collisions:
  enabled: true
  max_diameter_mm: 8
  max_weight: 1000
sound:
  gain_db: 10
catch:
  target_error: 0.05
  size_edges_mm: [0.5, 1, 1.5, 2, 3, 4]
ripples:
  enabled: true
  max_count: 200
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
  start_s: 0.02
  clusters: true
  occlusion_radius_m: 1
  reflections: true
  max_streaks: 500000
  streaks: true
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
  lens_wet_s: 1
  lens_wipe_s: 30
  lens_wind_m_s: 1.5
objects:
- name: "floor"
  shape: plane
  size_m: [0.4, 0, 0.4]
  variant: 0
  unit: m
  up_axis: y
  origin_m: [0, 0, 0]
  position_m: [0, 0, 0]
  rotation_deg: [0, 0, 0]
  scale: 1
  material: "asphalt"
  panes: true
  catch: true
  velocity_m_s: [0, 0, 0]
  spin_deg_s: [0, 0, 0]
  driven: false
  interpolation: cubic
  animation: "all"
  animation_speed: 1
  animation_start_s: 0
  animation_loop: true
  umbrella: true
  wipe_period_s: 1.4
  wipe_pause_s: 0
  wipe_start_s: 0
  wipe_stop_s: 10000000
  light_scale: 1
- name: "roof"
  model: "../../../roof.obj"
  variant: 0
  unit: cm
  up_axis: y
  origin_m: [0, 0, 0]
  position_m: [-0.1, 0.3, -0.1]
  rotation_deg: [0, 0, 10]
  scale: 1
  panes: true
  catch: true
  velocity_m_s: [0, 0, 0]
  spin_deg_s: [0, 0, 0]
  driven: false
  interpolation: cubic
  animation: "all"
  animation_speed: 1
  animation_start_s: 0
  animation_loop: true
  umbrella: true
  wipe_period_s: 1.4
  wipe_pause_s: 0
  wipe_start_s: 0
  wipe_stop_s: 10000000
  light_scale: 1
- name: "cart"
  shape: box
  size_m: [0.05, 0.05, 0.05]
  variant: 0
  unit: m
  up_axis: y
  origin_m: [0, 0, 0]
  position_m: [0, 0, 0]
  rotation_deg: [0, 0, 0]
  scale: 1
  material: "metal"
  panes: true
  catch: true
  velocity_m_s: [0, 0, 0]
  spin_deg_s: [0, 0, 0]
  driven: false
  interpolation: cubic
  animation: "all"
  animation_speed: 1
  animation_start_s: 0
  animation_loop: true
  umbrella: true
  wipe_period_s: 1.4
  wipe_pause_s: 0
  wipe_start_s: 0
  wipe_stop_s: 10000000
  light_scale: 1
- name: "toy"
  shape: box
  size_m: [0.03, 0.03, 0.03]
  variant: 0
  unit: m
  up_axis: y
  origin_m: [0, 0, 0]
  position_m: [-0.15, 0.1, 0.15]
  rotation_deg: [0, 0, 0]
  scale: 1
  panes: true
  catch: true
  velocity_m_s: [0, 0, 0]
  spin_deg_s: [0, 0, 0]
  driven: true
  interpolation: cubic
  animation: "all"
  animation_speed: 1
  animation_start_s: 0
  animation_loop: true
  umbrella: true
  wipe_period_s: 1.4
  wipe_pause_s: 0
  wipe_start_s: 0
  wipe_stop_s: 10000000
  light_scale: 1
- name: "blade"
  shape: wiper
  variant: 0
  unit: m
  up_axis: y
  origin_m: [0, 0, 0]
  position_m: [0, 0, 0]
  rotation_deg: [0, 0, 0]
  scale: 1
  panes: true
  catch: true
  velocity_m_s: [0, 0, 0]
  spin_deg_s: [0, 0, 0]
  driven: false
  interpolation: cubic
  animation: "all"
  animation_speed: 1
  animation_start_s: 0
  animation_loop: true
  umbrella: true
  wipe_pane: "sheet"
  wipe_period_s: 2
  wipe_pause_s: 0
  wipe_start_s: 0
  wipe_stop_s: 10000000
  light_scale: 1
materials:
- name: "slate, wet"
  like: "concrete"
  porosity: 0.01
model_materials:
- name: "tiles"
  material: "slate, wet"
  object: "roof"
  model_material: "top"
gauges:
- name: "open"
  center_m: [0, 0.35, 0]
  size_m: [0.3, 0.3]
  normal: [0, 1, 0]
panes:
- name: "sheet"
  center_m: [0.1, 0.25, -0.1]
  size_m: [0.1, 0.1]
  normal: [0, 0.5, 1]
  bend_deg: [0, 0]
  distance_m: 0.1
  finish: coated
  unevenness: 0.5
  mist: 0
  mist_time_s: 20
drains:
- name: "gully"
  center_m: [-0.1, 0, 0]
  size_m: [0.1, 0.1]
  capacity_l_s: 10
ponds:
- name: "pool"
  center_m: [0.1, 0.01, 0.1]
  size_m: [0.2, 0.2]
cameras:
- name: "main"
  position_m: [0, 0.5, 0.6]
  look_at_m: [0, 0.1, 0]
  roll_deg: 0
  fov_y_deg: 50
  sensor_mm: [36, 24]
  exposure_s: 0.005
  size_px: [32, 24]
  lens_model: brown
  k1_k2_k3: [0, 0, 0]
  k4_k5_k6: [0, 0, 0]
  p1_p2: [0, 0]
  path_shift_m: [0, 0, 0]
  path_start_s: 0
  path_rate_hz: 10
  offset_m: [0, 0, 0]
  turn_deg: [0, 0, 0]
keyframes:
- name: "from"
  object: "cart"
  time_s: 0
  position_m: [-0.15, 0.05, 0.05]
  roll_deg: 0
- name: "to"
  object: "cart"
  time_s: 1
  position_m: [-0.05, 0.05, 0.05]
  roll_deg: 0
lights:
- name: "lamp"
  type: spot
  position_m: [0, 1, 0]
  direction: [0, -1, 0]
  color: [1, 1, 1]
  intensity_cd: 50
  illuminance_lx: 1000
  range_m: 20
  cone_deg: [30, 45]
  radius_m: 0
  width_deg: 0.53
  shadows: true
probes:
- name: "all"
  min_m: [-0.2, 0, -0.2]
  max_m: [0.2, 0.4, 0.2]
  fade_m: 0.5
details:
- name: "near"
  min_m: [-0.1, 0, -0.1]
  max_m: [0.1, 0.2, 0.1]
disdrometers:
- name: "mast"
  center_m: [0, 0.36, 0]
  size_m: [0.3, 0.3]
  normal: [0, 1, 0]
  splash: false
wind_cases:
- name: "west"
  speed_m_s: 4
  from_deg: 270
resolved_drops: []
