ridgeline_add_plugin(raytrace raytrace.cpp reference.cpp scene.cpp)
