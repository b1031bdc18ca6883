#include "app/worker/early_build.h"

#include "app/worker/tuner.h"
#include "sdk/base/cache.h"
#include "sdk/compute/program.h"

namespace ridgeline {
namespace {

/// The variant that tuning starts from, and where a search follows, all that differ from it on one axis.
std::vector<Settings> likely_variants(const BuildRequest& request, const Axes& axes) {
    const Settings start = starting_variant(axes, request.search_from);
    std::vector<Settings> variants{start};
    if (request.known)
        return variants;
    for (const Axis& axis : axes)
        for (const Defines::Value& value : axis.values)
            if (value.text != start[axis.name])
                variants.emplace_back(start)[axis.name] = value.text;
    return variants;
}

} // namespace

void build_early(const BuildRequest& request, const std::function<std::unique_ptr<Subject>()>& set_up) {
    const Result& row = request.row;
    const QStringList key{row.benchmark, row.label, to_text(row.params), request.device.portable ? "portable" : "",
                          QString("%1 of %2").arg(request.share).arg(request.shares)};
    const CacheEntry done("built", request.device, key.join('\n').toUtf8() + embedded_kernels_digest());
    if (done.load())
        return;
    done.store({}); // first, so that a driver that hangs here costs its time only once
    const std::unique_ptr<Subject> subject = set_up();
    const std::vector<Settings> variants = likely_variants(request, subject->axes());
    for (std::size_t index = request.share; index < variants.size(); index += request.shares) {
        try {
            subject->build(to_variant(variants[index]));
        } catch (const std::exception&) {
            continue;
        }
    }
}

} // namespace ridgeline
