# Every list of a scene, and something for each table of a trace and a snapshot.
version: 1
rain: {rate_mm_h: 30, distribution: gamma, gamma_shape: 2, min_diameter_mm: 1}
air: {temperature_c: 12, humidity: 0.9}
wind: {velocity_m_s: [0, 0, -2], gust_m_s: 0.3}
splash: {model: bai-gosman}
domain: {min_m: [-0.2, 0, -0.2], max_m: [0.2, 0.4, 0.2]}
sim: {dt_s: 0.01, duration_s: 0.1, seed: 5, max_particles: 2000}
ground: {cell_m: 0.05, patch_m: 0.1, moving_patch_m: 0.1}
glass: {max_drops: 500, max_particles: 500}
ripples: {max_count: 200}
collisions: {enabled: true}
trace: {interval_s: 0.05, glass_particles: true}
sky: {model: overcast}
render: {quality: plain, start_s: 0.02}

materials:
  - {name: "slate, wet", like: concrete, porosity: 0.01}
model_materials:
  - {name: tiles, object: roof, model_material: top, material: "slate, wet"}
objects:
  - {name: floor, shape: plane, size_m: [0.4, 0.4], material: asphalt}
  - {name: roof, model: roof.obj, unit: cm, position_m: [-0.1, 0.3, -0.1], rotation_deg: [0, 0, 10]}
  - {name: cart, shape: box, size_m: [0.05, 0.05, 0.05], material: metal}
  - {name: toy, shape: box, size_m: [0.03, 0.03, 0.03], position_m: [-0.15, 0.1, 0.15], driven: true}
  - {name: blade, shape: wiper, wipe_pane: sheet, wipe_period_s: 2}
panes:
  - {name: sheet, center_m: [0.1, 0.25, -0.1], size_m: [0.1, 0.1], normal: [0, 0.5, 1], finish: coated}
gauges:
  - {name: open, center_m: [0, 0.35, 0], size_m: [0.3, 0.3]}
disdrometers:
  - {name: mast, center_m: [0, 0.36, 0], size_m: [0.3, 0.3]}
drains:
  - {name: gully, center_m: [-0.1, 0, 0], size_m: [0.1, 0.1]}
ponds:
  - {name: pool, center_m: [0.1, 0.01, 0.1], size_m: [0.2, 0.2]}
details:
  - {name: near, min_m: [-0.1, 0, -0.1], max_m: [0.1, 0.2, 0.1]}
wind_cases:
  - {name: west, speed_m_s: 4, from_deg: 270}
cameras:
  - {name: main, position_m: [0, 0.5, 0.6], look_at_m: [0, 0.1, 0], size_px: [32, 24], exposure_s: 0.005}
keyframes:
  - {name: from, object: cart, time_s: 0, position_m: [-0.15, 0.05, 0.05]}
  - {name: to, object: cart, time_s: 1, position_m: [-0.05, 0.05, 0.05]}
lights:
  - {name: lamp, type: spot, position_m: [0, 1, 0], intensity_cd: 50}
probes:
  - {name: all, min_m: [-0.2, 0, -0.2], max_m: [0.2, 0.4, 0.2]}
