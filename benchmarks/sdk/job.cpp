#include "sdk/job.h"

#include "sdk/base/error.h"

namespace ridgeline {

Job::~Job() = default;

void Job::save(const QString& /*path*/, const std::function<void()>& /*iterate*/) {
    throw Error("the plugin declares an output, but its job does not write one");
}

} // namespace ridgeline
