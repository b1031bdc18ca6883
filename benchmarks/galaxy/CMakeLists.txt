ridgeline_add_plugin(galaxy encounter.cpp galaxy.cpp preview.cpp reference.cpp)
