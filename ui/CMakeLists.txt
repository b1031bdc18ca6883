add_executable(ridgeline-gui /tmp/g.cpp)
add_dependencies(ridgeline-gui ridgeline)
