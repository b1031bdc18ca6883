#include "sdk/check.h"

namespace ridgeline {

QString Check::verdict() const {
    if (!std::isfinite(error))
        return "the output is not finite, or was never written";
    return QString("the output differs from the reference by %1, where %2 is allowed")
        .arg(error, 0, 'g', 3)
        .arg(tolerance, 0, 'g', 3);
}

} // namespace ridgeline
