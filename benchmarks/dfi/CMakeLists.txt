ridgeline_add_plugin(dfi
    angles.cpp center.cpp chunks.cpp correction.cpp dfi.cpp geometry.cpp lane_pipeline.cpp library_pipeline.cpp
    phantom.cpp pipeline.cpp reference.cpp scan.cpp shared_floats.cpp tables.cpp volume.cpp)
