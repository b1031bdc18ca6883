ridgeline_add_plugin(octree canvas.cpp checks.cpp cloud.cpp export.cpp octree.cpp pipeline.cpp preview.cpp reference.cpp)
