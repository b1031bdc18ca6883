ridgeline_add_plugin(flops flops.cpp)
