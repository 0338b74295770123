# A garden pond at dusk, in rain so light that each drop's ring stands alone. The jetty and the tree
# keep part of the water calm. The lawn is at y = 0.
version: 1
rain: {rate_mm_h: 3}
sim: {spin_up_s: 240}
ground: {cell_m: 0.1}
domain: {min_m: [-4.5, -0.5, -4], max_m: [4.5, 4.5, 4]}
sky: {luminance_cd_m2: [7, 11, 20], horizon_cd_m2: [15, 14, 15]}
render: {ev100: 4.5, start_s: 1}
materials:
  - {name: clay, like: soil, infiltration_mm_h: 0}
model_materials:
  - {name: bed, material: clay}
ponds:
  - {name: pond, center_m: [0, -0.085, 0], size_m: [7.5, 6.5]}
gauges:
  - {name: open, center_m: [0, 0.5, 1], size_m: [3, 2]}
cameras:
  - {name: main, position_m: [-0.1, 0.85, 2.75], look_at_m: [0.15, 0.12, -0.6], fov_y_deg: 56, exposure_s: 0.006}
  - {name: close, position_m: [0.1, 0.42, 1.7], look_at_m: [0.55, -0.085, 0.3], fov_y_deg: 36, exposure_s: 0.004}
objects:
  - {name: garden, shape: basin, size_m: [9, 0.42, 8], variant: 2, position_m: [0, -0.42, 0]}
  - {name: lawn-north, shape: plane, size_m: [60, 20], position_m: [0, 0, -14], material: grass}
  - {name: lawn-south, shape: plane, size_m: [60, 20], position_m: [0, 0, 14], material: grass}
  - {name: lawn-west, shape: plane, size_m: [25.5, 8], position_m: [-17.25, 0, 0], material: grass}
  - {name: lawn-east, shape: plane, size_m: [25.5, 8], position_m: [17.25, 0, 0], material: grass}
  - {name: jetty, shape: jetty, size_m: [2.2, 0.75, 0.9], position_m: [-1.9, -0.42, 0.2], rotation_deg: [0, 12, 0]}
  - {name: tree, shape: tree, size_m: [3.6, 4.2, 3.6], variant: 4, position_m: [-2.3, -0.03, -2.1]}
  - {name: lamp, shape: lamp, variant: 1, scale: 0.5, position_m: [1.7, -0.02, -2.9]}
  - {name: bench, shape: bench, position_m: [0.1, -0.01, -3.4]}
  # In the water
  - {name: reeds-1, shape: reeds, size_m: [1.1, 1.3, 1], position_m: [2, -0.2, -0.9]}
  - {name: reeds-2, shape: reeds, size_m: [0.8, 1, 0.7], variant: 2, position_m: [2.4, -0.15, -0.1]}
  - {name: reeds-3, shape: reeds, size_m: [0.9, 1.1, 0.7], variant: 4, position_m: [-1.1, -0.2, -1.7]}
  - {name: lilies, shape: lilies, size_m: [1.1, 0.004, 0.9], position_m: [1.3, -0.08, 0.7]}
  - {name: stone-1, shape: stone, size_m: [0.7, 0.5, 0.55], position_m: [1, -0.45, -0.7]}
  - {name: stone-2, shape: stone, size_m: [0.42, 0.4, 0.36], variant: 1, position_m: [1.45, -0.41, -0.45]}
  # On the shore
  - {name: stone-3, shape: stone, size_m: [0.8, 0.42, 0.6], variant: 2, position_m: [0.8, -0.18, -2.2]}
  - {name: stone-4, shape: stone, size_m: [0.5, 0.28, 0.4], variant: 3, position_m: [0.2, -0.16, -2.2]}
  - {name: stone-5, shape: stone, size_m: [0.6, 0.32, 0.5], variant: 4, position_m: [2.2, -0.16, 1.1]}
  # Beyond the domain
  - {name: wall-north, shape: box, size_m: [16, 1.3, 0.3], position_m: [0, 0.65, -5], material: brick}
  - {name: wall-west, shape: box, size_m: [0.3, 1.3, 14], position_m: [-7.85, 0.65, 2.15], material: brick}
  - {name: wall-east, shape: box, size_m: [0.3, 1.3, 14], position_m: [7.85, 0.65, 2.15], material: brick}
  - {name: house-1, shape: building, size_m: [12, 9.5, 7], variant: 15, position_m: [-9, 0, -26]}
  - {name: house-2, shape: building, size_m: [11, 10, 7], variant: 7, position_m: [13, 0, -27]}
  - {name: tree-2, shape: tree, size_m: [5, 5.5, 5], variant: 4, position_m: [6, 0, -7.5]}
lights:
  - {name: lamp, position_m: [1.7, 2.12, -2.9], color: [1, 0.66, 0.34], intensity_cd: 160, range_m: 20}
