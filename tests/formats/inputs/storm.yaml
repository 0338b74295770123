# Measured weather, which saved runs know by its fingerprints.
rain: {record: storm.csv, min_diameter_mm: 1}
wind: {field: west.vtk}
domain: {min_m: [-0.2, 0, -0.2], max_m: [0.2, 0.3, 0.2]}
sim: {duration_s: 0.1, max_particles: 1000}
