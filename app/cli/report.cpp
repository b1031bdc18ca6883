#include "app/report/report.h"

#include "app/cli/commands.h"
#include "app/results/pending_file.h"
#include "app/results/result_reader.h"
#include "sdk/base/error.h"

#include <QFileInfo>

#include <deque>

namespace ridgeline {

Exit report_command(const Catalog& catalog, const ReportArguments& arguments) {
    std::deque<RunRecord> records;
    Contenders contenders;
    for (const QString& path : arguments.files) {
        const RunRecord& record = records.emplace_back(read_results(path));
        require_other_file(arguments.html, path);
        if (record.results.empty())
            throw InputError(path, "it holds no results");
        const QString source = record.name.isEmpty() ? QFileInfo(path).fileName() : record.name;
        std::ranges::move(contenders_of(record, source), std::back_inserter(contenders));
    }
    std::optional<std::size_t> baseline;
    if (!arguments.baseline.isEmpty()) {
        const Contenders found = select_contenders(contenders, arguments.baseline);
        if (found.empty())
            throw InputError(QString("--baseline '%1' matches no device of these files").arg(arguments.baseline));
        baseline = std::ranges::find(contenders, found.front().rows, &Contender::rows) - contenders.begin();
    }
    write_output(arguments.html, html_report(Standings(std::move(contenders), baseline), catalog));
    return Exit::ok;
}

} // namespace ridgeline
