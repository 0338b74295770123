# What `ombro augment` starts from: a small camera with a cover glass, and no scenery.
# The domain only rains on that glass. All the rain in the picture is that outside it.
version: 1
rain: {rate_mm_h: 25}
domain: {min_m: [-0.07, -0.04, -0.04], max_m: [0.07, 0.04, 0], outside: drops}
sim: {dt_s: 0.025, max_particles: 4000}
ground: {water: false}
glass: {max_drops: 4000, max_particles: 0}
sky: {model: overcast}
render: {quality: medium, max_streaks: 1000000, streak_distance_m: 20}
cameras:
  - {name: main, position_m: [0, 0, 0], look_at_m: [0, 0, -6], exposure_s: 0.005, sensor_mm: [6.4, 4.8], f_number: 4}
panes:
  - {name: lens, camera: main, distance_m: 0.02, size_m: [0.1, 0.06]}
