ridgeline_add_plugin(dfi dfi.cpp geometry.cpp phantom.cpp pipeline.cpp reference.cpp scan.cpp tables.cpp volume.cpp)
