ridgeline_add_plugin(fft-filter fft_filter.cpp filter.cpp lane_pipeline.cpp pipelines.cpp)
