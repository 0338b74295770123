set(ripple_layouts ${PROJECT_SOURCE_DIR}/kernels/ripple_layout.h)
