# A garden pond at dusk, in rain so light that single rings can be seen. The jetty and the tree
# keep part of the water calm. The lawn is at y = 0.
version: 1
rain: {rate_mm_h: 4}
sim: {spin_up_s: 600}
ground: {cell_m: 0.1}
domain: {min_m: [-4.5, -0.5, -4], max_m: [4.5, 4.5, 4]}
sky: {luminance_cd_m2: [1.1, 2.2, 5.2], horizon_cd_m2: [4.2, 4.6, 7]}
render: {ev100: 3.4, start_s: 1}
materials:
  - {name: clay, like: soil, infiltration_mm_h: 0}
model_materials:
  - {name: bed, material: clay}
ponds:
  - {name: pond, center_m: [0, -0.087, 0], size_m: [7.5, 6.5]}
gauges:
  - {name: open, center_m: [0, 0.5, 1], size_m: [3, 2]}
cameras:
  - {name: main, position_m: [0, 0.8, 2.9], look_at_m: [0.1, 0.15, -0.6], fov_y_deg: 56, exposure_s: 0.006}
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
  - {name: lilies, shape: lilies, size_m: [1.1, 0.002, 0.9], position_m: [1.3, -0.083, 0.7]}
  - {name: stone-1, shape: stone, size_m: [0.7, 0.5, 0.55], position_m: [1, -0.45, -0.7]}
  - {name: stone-2, shape: stone, size_m: [0.42, 0.4, 0.36], variant: 1, position_m: [1.45, -0.41, -0.45]}
  # On the shore
  - {name: stone-3, shape: stone, size_m: [0.8, 0.42, 0.6], variant: 2, position_m: [0.8, -0.18, -2.2]}
  - {name: stone-4, shape: stone, size_m: [0.5, 0.28, 0.4], variant: 3, position_m: [0.2, -0.16, -2.2]}
  - {name: stone-5, shape: stone, size_m: [0.6, 0.32, 0.5], variant: 4, position_m: [2.45, -0.14, 1.25]}
  - {name: sedge-1, shape: reeds, size_m: [1, 0.4, 0.6], variant: 1, position_m: [-0.5, -0.08, -2.4]}
  - {name: sedge-2, shape: reeds, size_m: [0.9, 0.5, 0.7], variant: 3, position_m: [1.5, -0.08, -2.2]}
  - {name: sedge-3, shape: reeds, size_m: [1.2, 0.45, 0.8], variant: 5, position_m: [-2.1, -0.07, -1.7]}
  - {name: sedge-4, shape: reeds, size_m: [0.8, 0.4, 1.2], variant: 7, position_m: [2.9, -0.07, -0.7]}
  # Beyond the domain
  - {name: wall-north, shape: box, size_m: [16, 1.3, 0.3], position_m: [0, 0.65, -5], material: brick, color: [0.24, 0.12, 0.08]}
  - {name: wall-west, shape: box, size_m: [0.3, 1.3, 14], position_m: [-7.85, 0.65, 2.15], material: brick, color: [0.24, 0.12, 0.08]}
  - {name: wall-east, shape: box, size_m: [0.3, 1.3, 14], position_m: [7.85, 0.65, 2.15], material: brick, color: [0.24, 0.12, 0.08]}
  - {name: house-1, shape: building, size_m: [12, 9.5, 7], variant: 15, position_m: [-9, 0, -26]}
  - {name: house-2, shape: building, size_m: [11, 10, 7], variant: 7, position_m: [13, 0, -27]}
  - {name: tree-2, shape: tree, size_m: [5, 5.5, 5], variant: 4, position_m: [6, 0, -7.5]}
  # A string of bulbs before the wall, whose glints show the rings
  - {name: pole-1, shape: cylinder, size_m: [0.06, 2.4, 0.06], position_m: [-4.6, 1.2, -4.6], material: wood}
  - {name: pole-2, shape: cylinder, size_m: [0.06, 2.4, 0.06], position_m: [4.4, 1.2, -4.6], material: wood}
  - {name: cord-1, shape: box, size_m: [1.04, 0.008, 0.008], position_m: [-4.1, 2.190, -4.6], rotation_deg: [0, 0, -16.7], material: plastic, color: [0.01, 0.01, 0.01]}
  - {name: cord-2, shape: box, size_m: [1.02, 0.008, 0.008], position_m: [-3.1, 1.930, -4.6], rotation_deg: [0, 0, -12.4], material: plastic, color: [0.01, 0.01, 0.01]}
  - {name: cord-3, shape: box, size_m: [1.01, 0.008, 0.008], position_m: [-2.1, 1.745, -4.6], rotation_deg: [0, 0, -8.5], material: plastic, color: [0.01, 0.01, 0.01]}
  - {name: cord-4, shape: box, size_m: [1.00, 0.008, 0.008], position_m: [-1.1, 1.635, -4.6], rotation_deg: [0, 0, -4.0], material: plastic, color: [0.01, 0.01, 0.01]}
  - {name: cord-5, shape: box, size_m: [1.00, 0.008, 0.008], position_m: [-0.1, 1.600, -4.6], rotation_deg: [0, 0, 0.0], material: plastic, color: [0.01, 0.01, 0.01]}
  - {name: cord-6, shape: box, size_m: [1.00, 0.008, 0.008], position_m: [0.9, 1.635, -4.6], rotation_deg: [0, 0, 4.0], material: plastic, color: [0.01, 0.01, 0.01]}
  - {name: cord-7, shape: box, size_m: [1.01, 0.008, 0.008], position_m: [1.9, 1.745, -4.6], rotation_deg: [0, 0, 8.5], material: plastic, color: [0.01, 0.01, 0.01]}
  - {name: cord-8, shape: box, size_m: [1.02, 0.008, 0.008], position_m: [2.9, 1.930, -4.6], rotation_deg: [0, 0, 12.4], material: plastic, color: [0.01, 0.01, 0.01]}
  - {name: cord-9, shape: box, size_m: [1.04, 0.008, 0.008], position_m: [3.9, 2.190, -4.6], rotation_deg: [0, 0, 16.7], material: plastic, color: [0.01, 0.01, 0.01]}
  - {name: bulb-1, shape: sphere, size_m: [0.08, 0.08, 0.08], position_m: [-3.6, 2.0, -4.6], material: plastic, luminance_cd_m2: [900, 600, 300]}
  - {name: bulb-2, shape: sphere, size_m: [0.08, 0.08, 0.08], position_m: [-2.6, 1.78, -4.6], material: plastic, luminance_cd_m2: [900, 600, 300]}
  - {name: bulb-3, shape: sphere, size_m: [0.08, 0.08, 0.08], position_m: [-1.6, 1.63, -4.6], material: plastic, luminance_cd_m2: [900, 600, 300]}
  - {name: bulb-4, shape: sphere, size_m: [0.08, 0.08, 0.08], position_m: [-0.6, 1.56, -4.6], material: plastic, luminance_cd_m2: [900, 600, 300]}
  - {name: bulb-5, shape: sphere, size_m: [0.08, 0.08, 0.08], position_m: [0.4, 1.56, -4.6], material: plastic, luminance_cd_m2: [900, 600, 300]}
  - {name: bulb-6, shape: sphere, size_m: [0.08, 0.08, 0.08], position_m: [1.4, 1.63, -4.6], material: plastic, luminance_cd_m2: [900, 600, 300]}
  - {name: bulb-7, shape: sphere, size_m: [0.08, 0.08, 0.08], position_m: [2.4, 1.78, -4.6], material: plastic, luminance_cd_m2: [900, 600, 300]}
  - {name: bulb-8, shape: sphere, size_m: [0.08, 0.08, 0.08], position_m: [3.4, 2.0, -4.6], material: plastic, luminance_cd_m2: [900, 600, 300]}
lights:
  - {name: lamp, position_m: [1.7, 2.12, -2.9], color: [1, 0.66, 0.34], intensity_cd: 110, range_m: 20}
  - {name: bulb-1, position_m: [-3.6, 2.0, -4.6], color: [1, 0.67, 0.33], intensity_cd: 12, range_m: 20}
  - {name: bulb-2, position_m: [-2.6, 1.78, -4.6], color: [1, 0.67, 0.33], intensity_cd: 12, range_m: 20}
  - {name: bulb-3, position_m: [-1.6, 1.63, -4.6], color: [1, 0.67, 0.33], intensity_cd: 12, range_m: 20}
  - {name: bulb-4, position_m: [-0.6, 1.56, -4.6], color: [1, 0.67, 0.33], intensity_cd: 12, range_m: 20}
  - {name: bulb-5, position_m: [0.4, 1.56, -4.6], color: [1, 0.67, 0.33], intensity_cd: 12, range_m: 20}
  - {name: bulb-6, position_m: [1.4, 1.63, -4.6], color: [1, 0.67, 0.33], intensity_cd: 12, range_m: 20}
  - {name: bulb-7, position_m: [2.4, 1.78, -4.6], color: [1, 0.67, 0.33], intensity_cd: 12, range_m: 20}
  - {name: bulb-8, position_m: [3.4, 2.0, -4.6], color: [1, 0.67, 0.33], intensity_cd: 12, range_m: 20}
