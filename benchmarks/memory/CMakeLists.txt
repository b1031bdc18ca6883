ridgeline_add_plugin(memory gather.cpp host.cpp latency.cpp memory.cpp on_chip.cpp sizes.cpp stream.cpp)
