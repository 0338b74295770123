# A ramp of each built-in material by day, and one of the scene's own. A clear cover keeps the left
# half of each dry. The ramps lean a little, so that no water runs in under the covers.
version: 1
rain: {rate_mm_h: 30}
wind: {velocity_m_s: [0, 0, -1.5]}
sim: {spin_up_s: 60}
domain: {min_m: [-3.1, 0, -3.6], max_m: [3.1, 3.2, 1.4]}
ground: {cell_m: 0.05, patch_m: 0.1}
sky: {luminance_cd_m2: [900, 960, 1050], ground_albedo: 0.25}
render: {ev100: 9.6}
materials:
  - {name: sealed-brick, like: brick, porosity: 0, infiltration_mm_h: 0, advancing_deg: 110, receding_deg: 80}
gauges:
  - {name: open, center_m: [0, 0.5, 1.05], size_m: [5, 0.5]}
cameras:
  - {name: main, position_m: [0, 4.1, 7.6], look_at_m: [0, 0.85, -1], fov_y_deg: 23.5}
  - {name: close, position_m: [-0.2, 1.3, 2.6], look_at_m: [0, 0.25, 0], fov_y_deg: 35}
objects:
  - {name: ground, shape: plane, size_m: [400, 400], material: asphalt}
  - {name: step-1, shape: box, size_m: [5.8, 0.6, 1.4], position_m: [0, 0.3, -1.35], material: concrete, color: [0.2, 0.2, 0.2]}
  - {name: step-2, shape: box, size_m: [5.8, 1.2, 1.4], position_m: [0, 0.6, -2.75], material: concrete, color: [0.2, 0.2, 0.2]}
  - {name: wall, shape: box, size_m: [14, 5, 0.2], position_m: [0, 2.5, -3.8], material: concrete, color: [0.2, 0.2, 0.2]}
  - {name: asphalt, shape: ramp, size_m: [1.2, 0.7, 0.9], position_m: [-2.1, 0, 0], rotation_deg: [0, 0, -1], material: asphalt}
  - {name: asphalt-cover, shape: cover, size_m: [0.68, 0.8, 1.1], position_m: [-2.44, 0, 0.05]}
  - {name: asphalt-sign, shape: sign, text: asphalt, size_m: [0.6, 0.12, 0.02], position_m: [-1.8, 0, 0.66]}
  - {name: concrete, shape: ramp, size_m: [1.2, 0.7, 0.9], position_m: [-0.7, 0, 0], rotation_deg: [0, 0, -1], material: concrete}
  - {name: concrete-cover, shape: cover, size_m: [0.68, 0.8, 1.1], position_m: [-1.04, 0, 0.05]}
  - {name: concrete-sign, shape: sign, text: concrete, size_m: [0.6, 0.12, 0.02], position_m: [-0.4, 0, 0.66]}
  - {name: brick, shape: ramp, size_m: [1.2, 0.7, 0.9], position_m: [0.7, 0, 0], rotation_deg: [0, 0, -1], material: brick}
  - {name: brick-cover, shape: cover, size_m: [0.68, 0.8, 1.1], position_m: [0.36, 0, 0.05]}
  - {name: brick-sign, shape: sign, text: brick, size_m: [0.6, 0.12, 0.02], position_m: [1, 0, 0.66]}
  - {name: sealed-brick, shape: ramp, size_m: [1.2, 0.7, 0.9], position_m: [2.1, 0, 0], rotation_deg: [0, 0, -1], material: sealed-brick}
  - {name: sealed-brick-cover, shape: cover, size_m: [0.68, 0.8, 1.1], position_m: [1.76, 0, 0.05]}
  - {name: sealed-brick-sign, shape: sign, text: sealed brick, size_m: [0.9, 0.12, 0.02], position_m: [2.25, 0, 0.66]}
  - {name: soil, shape: ramp, size_m: [1.2, 0.7, 0.9], position_m: [-2.1, 0.6, -1.4], rotation_deg: [0, 0, -1], material: soil}
  - {name: soil-cover, shape: cover, size_m: [0.68, 0.8, 1.1], position_m: [-2.44, 0.6, -1.35]}
  - {name: soil-sign, shape: sign, text: soil, size_m: [0.6, 0.12, 0.02], position_m: [-1.8, 0.6, -0.74]}
  - {name: grass, shape: ramp, size_m: [1.2, 0.7, 0.9], position_m: [-0.7, 0.6, -1.4], rotation_deg: [0, 0, -1], material: grass}
  - {name: grass-cover, shape: cover, size_m: [0.68, 0.8, 1.1], position_m: [-1.04, 0.6, -1.35]}
  - {name: grass-sign, shape: sign, text: grass, size_m: [0.6, 0.12, 0.02], position_m: [-0.4, 0.6, -0.74]}
  - {name: wood, shape: ramp, size_m: [1.2, 0.7, 0.9], position_m: [0.7, 0.6, -1.4], rotation_deg: [0, 0, -1], material: wood}
  - {name: wood-cover, shape: cover, size_m: [0.68, 0.8, 1.1], position_m: [0.36, 0.6, -1.35]}
  - {name: wood-sign, shape: sign, text: wood, size_m: [0.6, 0.12, 0.02], position_m: [1, 0.6, -0.74]}
  - {name: fabric, shape: ramp, size_m: [1.2, 0.7, 0.9], position_m: [2.1, 0.6, -1.4], rotation_deg: [0, 0, -1], material: fabric}
  - {name: fabric-cover, shape: cover, size_m: [0.68, 0.8, 1.1], position_m: [1.76, 0.6, -1.35]}
  - {name: fabric-sign, shape: sign, text: fabric, size_m: [0.6, 0.12, 0.02], position_m: [2.4, 0.6, -0.74]}
  - {name: metal, shape: ramp, size_m: [1.2, 0.7, 0.9], position_m: [-2.1, 1.2, -2.8], rotation_deg: [0, 0, -1], material: metal}
  - {name: metal-cover, shape: cover, size_m: [0.68, 0.8, 1.1], position_m: [-2.44, 1.2, -2.75]}
  - {name: metal-sign, shape: sign, text: metal, size_m: [0.6, 0.12, 0.02], position_m: [-1.8, 1.2, -2.14]}
  - {name: plastic, shape: ramp, size_m: [1.2, 0.7, 0.9], position_m: [-0.7, 1.2, -2.8], rotation_deg: [0, 0, -1], material: plastic}
  - {name: plastic-cover, shape: cover, size_m: [0.68, 0.8, 1.1], position_m: [-1.04, 1.2, -2.75]}
  - {name: plastic-sign, shape: sign, text: plastic, size_m: [0.6, 0.12, 0.02], position_m: [-0.4, 1.2, -2.14]}
  - {name: glass, shape: ramp, size_m: [1.2, 0.7, 0.9], position_m: [0.7, 1.2, -2.8], rotation_deg: [0, 0, -1], material: glass, panes: false}
  - {name: glass-cover, shape: cover, size_m: [0.68, 0.8, 1.1], position_m: [0.36, 1.2, -2.75]}
  - {name: glass-sign, shape: sign, text: glass, size_m: [0.6, 0.12, 0.02], position_m: [1, 1.2, -2.14]}
  - {name: water, shape: ramp, size_m: [1.2, 0.7, 0.9], position_m: [2.1, 1.2, -2.8], rotation_deg: [0, 0, -1], material: water}
  - {name: water-cover, shape: cover, size_m: [0.68, 0.8, 1.1], position_m: [1.76, 1.2, -2.75]}
  - {name: water-sign, shape: sign, text: water, size_m: [0.6, 0.12, 0.02], position_m: [2.4, 1.2, -2.14]}
lights:
  - {name: sun, type: sun, direction: [0.25, -0.6, -0.75], color: [1, 0.96, 0.9], illuminance_lx: 1200}
