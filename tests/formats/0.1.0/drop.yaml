# A resolved drop, which needs a scene of its own size.
base: droplet
objects: []
domain: {min_m: [-0.01, -0.01, -0.01], max_m: [0.01, 0.01, 0.01]}
sim: {duration_s: 0.0002}
trace: {interval_s: 0.0002}
resolved: {spacing_um: 400}
resolved_drops:
  - {name: resting, resting: false, stretch: 1.2}
