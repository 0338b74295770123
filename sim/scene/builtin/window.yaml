# The night street through the window of a kiosk, in a squall that drives the rain at the glass.
# The domain is small and ends above the road, whose splashes would cost more than the glass.
version: 1
base: street
rain: {rate_mm_h: 40}
wind: {velocity_m_s: [-6, 0, 0.5]}
domain: {min_m: [-19.1, 0.3, -1.8], max_m: [-13.1, 3.8, 3.2]}
glass: {line_friction: 120}
render: {ev100: 3.6, samples: 2, start_s: 9}
sim: {spin_up_s: 120}
drains: []
gauges:
  - {name: open, center_m: [-16, 0.5, 0.7], size_m: [3, 3]}
cameras:
  - {name: main, position_m: [-19.26, 1.476, 1.197], look_at_m: [-19, 1.5, 1.18], focal_mm: 45, f_number: 3.2}
  - {name: cafe, position_m: [-19.3, 1.47, 1.32], look_at_m: [-9, 2.6, -2], focal_mm: 40, f_number: 5.6}
  - {name: above, position_m: [-19.68, 1.53, 1.3], look_at_m: [-19, 1.49, 1.2], focal_mm: 35, f_number: 2}
  - {name: close, position_m: [-19.09, 1.494, 1.184], look_at_m: [-19, 1.5, 1.18], focal_mm: 60, f_number: 16}
panes:
  - {name: window, center_m: [-19, 1.5, 1.2], size_m: [0.5, 0.35], normal: [1, 0, 0], advancing_deg: 74, receding_deg: 43, unevenness: 0.9, mist: 0.08, mist_time_s: 12}
objects:
  # The glass is flush with the outside of the kiosk, so nothing shelters it.
  - {name: frame-below, shape: box, size_m: [0.025, 0.04, 0.57], position_m: [-19.012, 1.31, 1.2], material: wood, color: [0.05, 0.028, 0.014]}
  - {name: frame-above, shape: box, size_m: [0.025, 0.04, 0.57], position_m: [-19.012, 1.69, 1.2], material: wood, color: [0.05, 0.028, 0.014]}
  - {name: frame-left, shape: box, size_m: [0.025, 0.34, 0.04], position_m: [-19.012, 1.5, 0.935], material: wood, color: [0.05, 0.028, 0.014]}
  - {name: frame-right, shape: box, size_m: [0.025, 0.34, 0.04], position_m: [-19.012, 1.5, 1.465], material: wood, color: [0.05, 0.028, 0.014]}
  - {name: sill, shape: box, size_m: [0.24, 0.025, 0.7], position_m: [-19.125, 1.29, 1.2], material: wood, color: [0.2, 0.1, 0.04]}
  - {name: wall-below, shape: box, size_m: [0.2, 1.296, 2], position_m: [-19.101, 0.648, 1.2], material: plastic, color: [0.1, 0.07, 0.05], roughness: 0.9}
  - {name: wall-above, shape: box, size_m: [0.2, 0.7, 2], position_m: [-19.101, 2.05, 1.2], material: plastic, color: [0.1, 0.07, 0.05], roughness: 0.9}
  - {name: wall-left, shape: box, size_m: [0.2, 0.404, 0.72], position_m: [-19.101, 1.498, 0.56], material: plastic, color: [0.1, 0.07, 0.05], roughness: 0.9}
  - {name: wall-right, shape: box, size_m: [0.2, 0.404, 0.72], position_m: [-19.101, 1.498, 1.84], material: plastic, color: [0.1, 0.07, 0.05], roughness: 0.9}
  - {name: wall-north, shape: box, size_m: [1.9, 2.4, 0.1], position_m: [-20.1, 1.2, 0.26], material: plastic, color: [0.1, 0.07, 0.05], roughness: 0.9}
  - {name: wall-south, shape: box, size_m: [1.9, 2.4, 0.1], position_m: [-20.1, 1.2, 2.14], material: plastic, color: [0.1, 0.07, 0.05], roughness: 0.9}
  - {name: wall-back, shape: box, size_m: [0.1, 2.4, 2], position_m: [-21.05, 1.2, 1.2], material: plastic, color: [0.1, 0.07, 0.05], roughness: 0.9}
  - {name: roof, shape: box, size_m: [2.1, 0.1, 2], position_m: [-20.055, 2.44, 1.2], material: metal}
  # Three strings of bulbs across the street
  - {name: bulb-1, shape: cylinder, size_m: [0.07, 0.07, 0.07], position_m: [-11.73, 4.56, -6.72], rotation_deg: [0, 0, 90], luminance_cd_m2: [369, 133, 15]}
  - {name: bulb-2, shape: cylinder, size_m: [0.07, 0.07, 0.07], position_m: [-10.95, 4.49, -5.30], rotation_deg: [0, 0, 90], luminance_cd_m2: [396, 246, 103]}
  - {name: bulb-3, shape: cylinder, size_m: [0.07, 0.07, 0.07], position_m: [-10.34, 4.50, -4.21], rotation_deg: [0, 0, 90], luminance_cd_m2: [16, 316, 326]}
  - {name: bulb-4, shape: cylinder, size_m: [0.07, 0.07, 0.07], position_m: [-9.30, 4.63, -2.34], rotation_deg: [0, 0, 90], luminance_cd_m2: [735, 265, 29]}
  - {name: bulb-5, shape: cylinder, size_m: [0.07, 0.07, 0.07], position_m: [-8.63, 4.79, -1.14], rotation_deg: [0, 0, 90], luminance_cd_m2: [432, 268, 112]}
  - {name: bulb-6, shape: cylinder, size_m: [0.07, 0.07, 0.07], position_m: [-7.99, 5.01, 0.02], rotation_deg: [0, 0, 90], luminance_cd_m2: [460, 23, 14]}
  - {name: bulb-7, shape: cylinder, size_m: [0.07, 0.07, 0.07], position_m: [-7.39, 5.25, 1.09], rotation_deg: [0, 0, 90], luminance_cd_m2: [30, 96, 371]}
  - {name: bulb-8, shape: cylinder, size_m: [0.07, 0.07, 0.07], position_m: [-6.65, 5.63, 2.43], rotation_deg: [0, 0, 90], luminance_cd_m2: [802, 289, 32]}
  - {name: bulb-9, shape: cylinder, size_m: [0.07, 0.07, 0.07], position_m: [-5.70, 6.23, 4.14], rotation_deg: [0, 0, 90], luminance_cd_m2: [738, 458, 192]}
  - {name: bulb-10, shape: cylinder, size_m: [0.07, 0.07, 0.07], position_m: [-4.98, 6.76, 5.43], rotation_deg: [0, 0, 90], luminance_cd_m2: [12, 250, 258]}
  - {name: bulb-11, shape: cylinder, size_m: [0.07, 0.07, 0.07], position_m: [-4.43, 7.21, 6.42], rotation_deg: [0, 0, 90], luminance_cd_m2: [644, 232, 26]}
  - {name: bulb-12, shape: cylinder, size_m: [0.1, 0.1, 0.1], position_m: [8.18, 8.21, -6.21], rotation_deg: [0, 0, 90], luminance_cd_m2: [70, 227, 873]}
  - {name: bulb-13, shape: cylinder, size_m: [0.1, 0.1, 0.1], position_m: [6.75, 7.27, -4.50], rotation_deg: [0, 0, 90], luminance_cd_m2: [412, 148, 16]}
  - {name: bulb-14, shape: cylinder, size_m: [0.1, 0.1, 0.1], position_m: [5.60, 6.60, -3.12], rotation_deg: [0, 0, 90], luminance_cd_m2: [763, 473, 198]}
  - {name: bulb-15, shape: cylinder, size_m: [0.1, 0.1, 0.1], position_m: [4.33, 5.94, -1.60], rotation_deg: [0, 0, 90], luminance_cd_m2: [14, 280, 289]}
  - {name: bulb-16, shape: cylinder, size_m: [0.1, 0.1, 0.1], position_m: [3.02, 5.36, -0.02], rotation_deg: [0, 0, 90], luminance_cd_m2: [414, 21, 12]}
  - {name: bulb-17, shape: cylinder, size_m: [0.1, 0.1, 0.1], position_m: [1.38, 4.76, 1.95], rotation_deg: [0, 0, 90], luminance_cd_m2: [879, 317, 35]}
  - {name: bulb-18, shape: cylinder, size_m: [0.1, 0.1, 0.1], position_m: [0.30, 4.45, 3.24], rotation_deg: [0, 0, 90], luminance_cd_m2: [540, 335, 140]}
  - {name: bulb-19, shape: cylinder, size_m: [0.1, 0.1, 0.1], position_m: [-1.27, 4.11, 5.13], rotation_deg: [0, 0, 90], luminance_cd_m2: [56, 183, 703]}
  - {name: bulb-20, shape: cylinder, size_m: [0.1, 0.1, 0.1], position_m: [-2.59, 3.94, 6.71], rotation_deg: [0, 0, 90], luminance_cd_m2: [869, 313, 35]}
  - {name: bulb-21, shape: cylinder, size_m: [0.12, 0.12, 0.12], position_m: [0.58, 3.21, -6.11], rotation_deg: [0, 0, 90], luminance_cd_m2: [532, 192, 21]}
  - {name: bulb-22, shape: cylinder, size_m: [0.12, 0.12, 0.12], position_m: [3.84, 3.11, -4.25], rotation_deg: [0, 0, 90], luminance_cd_m2: [541, 27, 16]}
  - {name: bulb-23, shape: cylinder, size_m: [0.12, 0.12, 0.12], position_m: [6.28, 3.11, -2.86], rotation_deg: [0, 0, 90], luminance_cd_m2: [475, 295, 124]}
  - {name: bulb-24, shape: cylinder, size_m: [0.12, 0.12, 0.12], position_m: [10.43, 3.28, -0.51], rotation_deg: [0, 0, 90], luminance_cd_m2: [27, 88, 338]}
  - {name: bulb-25, shape: cylinder, size_m: [0.12, 0.12, 0.12], position_m: [12.35, 3.42, 0.58], rotation_deg: [0, 0, 90], luminance_cd_m2: [644, 232, 26]}
  - {name: bulb-26, shape: cylinder, size_m: [0.12, 0.12, 0.12], position_m: [15.84, 3.79, 2.57], rotation_deg: [0, 0, 90], luminance_cd_m2: [18, 357, 369]}
  - {name: bulb-27, shape: cylinder, size_m: [0.12, 0.12, 0.12], position_m: [19.27, 4.29, 4.51], rotation_deg: [0, 0, 90], luminance_cd_m2: [495, 307, 129]}
  - {name: bulb-28, shape: cylinder, size_m: [0.12, 0.12, 0.12], position_m: [23.21, 5.03, 6.75], rotation_deg: [0, 0, 90], luminance_cd_m2: [418, 150, 17]}
lights:
  # Drops would show these as two suns.
  - {name: dusk, illuminance_lx: 0}
  - {name: dusk-low, illuminance_lx: 0}
