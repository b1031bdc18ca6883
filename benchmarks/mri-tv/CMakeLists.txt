ridgeline_add_plugin(mri-tv
    checks.cpp display.cpp group_steps.cpp kspace.cpp lane_steps.cpp mri_tv.cpp phantom.cpp pipeline.cpp problem.cpp
    reference.cpp slabs.cpp steps.cpp)
