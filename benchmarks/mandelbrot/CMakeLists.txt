ridgeline_add_plugin(mandelbrot mandelbrot.cpp preview.cpp reference.cpp)
