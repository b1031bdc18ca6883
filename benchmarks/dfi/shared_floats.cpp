#include "shared_floats.h"

#include <QUuid>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

namespace ridgeline::dfi {
namespace {

std::string memory_name(const SharedFloats::Address& address) {
    return "ridgeline-" + std::string(address.token.begin(), address.token.end());
}

} // namespace

std::unique_ptr<SharedFloats> SharedFloats::create(std::size_t count) {
    if (qgetenv("RIDGELINE_SHARED_MEMORY") == "0")
        return nullptr;
    auto shared = std::make_unique<SharedFloats>();
    Address& address = shared->address_;
    std::ranges::copy(QUuid::createUuid().toByteArray(QUuid::Id128), address.token.begin());
    const int descriptor = memfd_create(memory_name(address).c_str(), MFD_CLOEXEC);
    address.process = getpid();
    address.descriptor = descriptor;
    const bool sized = descriptor >= 0 && ftruncate(descriptor, static_cast<off_t>(count * sizeof(float))) == 0;
    const bool owned =
        descriptor >= 0 && shared->file_.open(descriptor, QIODevice::ReadWrite, QFileDevice::AutoCloseHandle);
    if (!sized || !owned || !shared->map(count))
        return nullptr;
    return shared;
}

std::unique_ptr<SharedFloats> SharedFloats::open(const Address& address, std::size_t count) {
    // On another machine, or in another container, the same numbers may be those of some other file.
    const QString path = QString("/proc/%1/fd/%2").arg(address.process).arg(address.descriptor);
    std::error_code failure;
    if (!std::filesystem::read_symlink(path.toStdString(), failure)
             .string()
             .starts_with("/memfd:" + memory_name(address)))
        return nullptr;
    auto shared = std::make_unique<SharedFloats>();
    shared->address_ = address;
    shared->file_.setFileName(path);
    if (!shared->file_.open(QIODevice::ReadOnly) || !shared->map(count))
        return nullptr;
    return shared;
}

bool SharedFloats::map(std::size_t count) {
    const std::size_t bytes = count * sizeof(float);
    uchar* const start = file_.map(0, static_cast<qint64>(bytes));
    values_ = {reinterpret_cast<float*>(start), start != nullptr ? count : 0};
    return start != nullptr;
}

} // namespace ridgeline::dfi
