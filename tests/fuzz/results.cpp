// A libFuzzer target for result files, from their bytes to a report. Whatever the bytes, they must give a whole page
// with no script in it, or throw InputError.

#include "app/report/report.h"
#include "app/results/result_reader.h"
#include "sdk/base/error.h"

using namespace ridgeline;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    RunRecord record;
    try {
        record = parse_results("in", QByteArray(bytes, static_cast<qsizetype>(size)));
    } catch (const InputError&) {
        return 0;
    }
    if (record.results.empty())
        return 0;
    const QByteArray page = html_report(Standings(contenders_of(record, "in"), std::nullopt), Catalog({}));
    if (!page.contains("</html>") || page.toLower().contains("<script"))
        std::abort();
    return 0;
}
