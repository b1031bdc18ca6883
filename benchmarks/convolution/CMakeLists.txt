ridgeline_add_plugin(convolution convolution.cpp reference.cpp weights.cpp)
