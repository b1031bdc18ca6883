#include "ui/page.h"

#include "sdk/base/error.h"

namespace ridgeline {

bool Page::attempt(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const Error& failure) {
        emit complained(failure.message());
        return false;
    }
}

} // namespace ridgeline
