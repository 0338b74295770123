set(ripple_layouts)
