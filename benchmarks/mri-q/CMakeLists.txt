ridgeline_add_plugin(mri-q acquisition.cpp mri_q.cpp parboil.cpp pipeline.cpp preview.cpp reference.cpp)
