#pragma once

#include "app/protocol/requests.h"
#include "app/worker/subject.h"

namespace ridgeline {

/// Carries out a BuildRequest, unless that has been done before. The plugin must be loaded. A variant that cannot be
/// built is passed over, since the measurement will meet it again.
void build_early(const BuildRequest& request, const std::function<std::unique_ptr<Subject>()>& set_up);

} // namespace ridgeline
