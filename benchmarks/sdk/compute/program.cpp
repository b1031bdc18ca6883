#include "sdk/compute/program.h"

#include "sdk/base/cache.h"
#include "sdk/base/error.h"
#include "sdk/compute/retarget.h"

#include <QCryptographicHash>
#include <QDirIterator>
#include <QFile>
#include <QRegularExpression>

namespace ridgeline {
namespace {

// Without -w some drivers print a count of warnings about their own headers.
constexpr const char* usual_options = "-cl-std=CL1.2 -w";
constexpr const char* kernel_root = ":/kernels/";

/// NVIDIA's compiler takes as many registers as it likes, and only an option can hold it to fewer.
QByteArray options_for(const cl::Context& context, const QByteArray& source) {
    static const QRegularExpression most(R"(^#define MOST_REGISTERS ([1-9]\d*)$)", QRegularExpression::MultilineOption);
    const QRegularExpressionMatch match = most.match(QString::fromUtf8(source));
    const std::string extensions = context.getInfo<CL_CONTEXT_DEVICES>().front().getInfo<CL_DEVICE_EXTENSIONS>();
    if (!match.hasMatch() || extensions.find("cl_nv_compiler_options") == std::string::npos)
        return usual_options;
    return usual_options + (" -cl-nv-maxrregcount=" + match.captured(1)).toUtf8();
}

QByteArray read_embedded(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw Error(QString("the kernel file %1 is not embedded").arg(path));
    return file.readAll();
}

QByteArray expand(const QString& file, QStringList& included) {
    static const QRegularExpression directive(R"re(^#include "(.+)")re");
    included.append(file);
    const auto position = [&](int line) { return QString("#line %1 \"%2\"\n").arg(line).arg(file).toUtf8(); };
    QByteArray source = position(1);
    int number = 0;
    for (const QByteArray& line : read_embedded(kernel_root + file).split('\n')) {
        ++number;
        const QRegularExpressionMatch match = directive.match(QString::fromUtf8(line));
        if (match.hasMatch() && !included.contains(match.captured(1)))
            source += expand(match.captured(1), included) + position(number + 1);
        else
            source += (match.hasMatch() ? QByteArray() : line) + '\n';
    }
    return source;
}

QString build_log(const cl::Program& program) {
    try {
        QString log;
        for (const auto& [device, text] : program.getBuildInfo<CL_PROGRAM_BUILD_LOG>())
            log += QString::fromStdString(text).trimmed();
        return log;
    } catch (const cl::Error& failure) {
        return describe(failure);
    }
}

/// Throws Unsupported when the driver refuses it.
cl::Program from_binary(const cl::Context& context, const QByteArray& binary, const QByteArray& options) {
    cl::Program program;
    try {
        program = cl::Program(context, context.getInfo<CL_CONTEXT_DEVICES>(), {{binary.begin(), binary.end()}});
        program.build(options.constData());
        return program;
    } catch (const cl::Error& failure) {
        throw Unsupported(QString("the driver refuses the program's binary: %1 %2")
                              .arg(describe(failure), program() == nullptr ? QString() : build_log(program))
                              .simplified());
    }
}

/// Empty for a driver that gives none.
QByteArray binary_of(const cl::Program& program) {
    try {
        const auto binaries = program.getInfo<CL_PROGRAM_BINARIES>();
        return binaries.empty()
                   ? QByteArray()
                   : QByteArray(reinterpret_cast<const char*>(binaries[0].data()), std::ssize(binaries[0]));
    } catch (const cl::Error&) {
        return {};
    }
}

} // namespace

QByteArray kernel_source(const QString& file, const Defines& defines) {
    QByteArray source;
    for (const auto [name, value] : defines.values().asKeyValueRange())
        source += QString("#define %1 %2\n").arg(name, value).toUtf8();
    QStringList included;
    return source + expand(file, included);
}

QByteArray embedded_kernels_digest() {
    QStringList paths;
    for (QDirIterator files(kernel_root, QDir::Files, QDirIterator::Subdirectories); files.hasNext();)
        paths.append(files.next());
    paths.sort();
    QCryptographicHash hash(QCryptographicHash::Sha256);
    for (const QString& path : paths)
        hash.addData(read_embedded(path));
    return hash.result();
}

cl::Program compile_program(const cl::Context& context, const QByteArray& source) {
    cl::Program program(context, source.toStdString());
    // CLHPP's own `build` asks for the log at once, and a failure of that would hide the build's status.
    if (const cl_int status =
            clBuildProgram(program(), 0, nullptr, options_for(context, source).constData(), nullptr, nullptr);
        status != CL_SUCCESS)
        throw Error(
            QString("the driver could not build a kernel: %1\n%2").arg(status_name(status), build_log(program)));
    return program;
}

cl::Program cached_program(const cl::Context& context, const DeviceInfo& device, const QByteArray& source) {
    // The worker adds to each source on its way to the driver, so the key is the text that arrives there.
    const auto received =
        QByteArray::fromStdString(cl::Program(context, source.toStdString()).getInfo<CL_PROGRAM_SOURCE>());
    const QByteArray options = options_for(context, source);
    const CacheEntry entry("programs", device, options + received);
    if (const auto binary = entry.load()) {
        try {
            return from_binary(context, *binary, options);
        } catch (const Unsupported&) {
            entry.remove();
        }
    }

    cl::Program program = compile_program(context, source);
    QByteArray binary = binary_of(program);
    if (needs_retargeting(received)) {
        const std::optional<QByteArray> changed = retargeted(binary);
        if (!changed)
            throw Unsupported("the driver gives no PTX that could be retargeted to sm_90a");
        binary = *changed;
        program = from_binary(context, binary, options);
    }
    if (!binary.isEmpty())
        entry.store(binary);
    return program;
}

} // namespace ridgeline
