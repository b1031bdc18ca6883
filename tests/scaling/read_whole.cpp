// read-whole KIND FILE: reads all of a file as a benchmark would, and does nothing else. measure.py times it.

#include "mri-q/parboil.h"
#include "sdk/base/error.h"
#include "sdk/formats/complex_stack.h"
#include "sdk/formats/image.h"
#include "sdk/formats/point_cloud.h"
#include "sdk/formats/scan_file.h"

using namespace ridgeline;

namespace {

template <class Value>
void read_pages(const auto& reader) {
    std::vector<Value> values(reader->shape().page_size());
    for (std::size_t page = 0; page < reader->shape().pages; ++page)
        reader->read(page, values);
}

} // namespace

int main(int argc, char** argv) {
    const QString kind = argc == 3 ? argv[1] : "";
    if (kind == "image")
        read_image(argv[2]);
    else if (kind == "scan")
        read_pages<float>(open_scan(argv[2]).data);
    else if (kind == "kspace")
        read_pages<std::complex<float>>(open_complex_stack(argv[2]));
    else if (kind == "cloud")
        read_point_cloud(argv[2]);
    else if (kind == "angles")
        read_angle_list(argv[2]);
    else if (kind == "parboil")
        mri_q::ParboilInput(argv[2]).read(1);
    else
        throw Error("usage: read-whole image|scan|kspace|cloud|angles|parboil FILE");
}
