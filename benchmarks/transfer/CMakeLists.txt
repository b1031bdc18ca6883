ridgeline_add_plugin(transfer copies.cpp launches.cpp transfer.cpp)
