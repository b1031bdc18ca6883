#include "app/cli/commands.h"
#include "app/compare/standings.h"
#include "app/results/csv.h"
#include "app/results/pending_file.h"
#include "app/results/result_reader.h"
#include "sdk/base/error.h"
#include "sdk/base/units.h"

#include <QFileInfo>

#include <deque>

namespace ridgeline {
namespace {

using Pairs = std::vector<std::pair<Contender, Contender>>;

QString device_list(const QString& path, const Contenders& contenders) {
    constexpr std::size_t longest = 20;
    QString list = '\n' + path + " has:";
    for (std::size_t index = 0; index < std::min(contenders.size(), longest); ++index) {
        const Contender& one = contenders[index];
        list += QString("\n  %1  %2 on %3 (%4)").arg(QString::number(index), one.device.name, one.host, one.device.id);
    }
    return contenders.size() > longest ? list + QString("\n  and %1 more").arg(contenders.size() - longest) : list;
}

/// With a selector for each file, each file takes its own; otherwise every file takes them all. A file of one device
/// leaves nothing to choose.
Contenders chosen_in(const CompareArguments& arguments, qsizetype file, const Contenders& all) {
    const bool each = arguments.devices.size() == arguments.files.size() && arguments.files.size() > 1;
    Contenders chosen;
    for (const QString& selector : each ? QStringList(arguments.devices[file]) : arguments.devices)
        for (const Contender& found : select_contenders(all, selector))
            if (std::ranges::none_of(chosen, [&](const Contender& one) { return one.rows == found.rows; }))
                chosen.push_back(found);
    return arguments.devices.isEmpty() || (chosen.empty() && all.size() == 1 && !each) ? all : chosen;
}

Pairs pairs_to_compare(Console& console, const CompareArguments& arguments, const std::vector<Contenders>& files) {
    std::vector<Contenders> sides;
    QString lists;
    for (const QString& path : arguments.files) {
        sides.push_back(chosen_in(arguments, std::ssize(sides), files[sides.size()]));
        lists += device_list(path, files[sides.size() - 1]);
    }
    const auto matched = [&](const QString& selector) {
        return std::ranges::any_of(files,
                                   [&](const Contenders& file) { return !select_contenders(file, selector).empty(); });
    };
    if (std::ranges::any_of(sides, &Contenders::empty) || !std::ranges::all_of(arguments.devices, matched))
        throw InputError((arguments.devices.isEmpty() ? "a file has no results" : "--device matches no device") +
                         lists);
    Pairs pairs;
    if (sides.size() == 1) {
        std::ranges::stable_sort(sides[0], {}, [](const Contender& one) { return !one.device.is_host(); });
        for (std::size_t index = 1; index < sides[0].size(); ++index)
            pairs.emplace_back(sides[0][0], sides[0][index]);
        if (pairs.empty())
            throw InputError(arguments.files[0], "it has one device; name a second file to compare it with");
    }
    for (std::size_t index = 1; index < sides.size(); ++index) {
        const Pairs found = pair_devices(sides[0], sides[index]);
        if (found.empty())
            throw InputError("which devices are to be compared is unclear; give --device once for each file" + lists);
        if (found.size() < sides[0].size())
            console.warn(QString("%1 lacks %2 of the base's devices")
                             .arg(arguments.files[static_cast<qsizetype>(index)])
                             .arg(sides[0].size() - found.size()));
        pairs.insert(pairs.end(), found.begin(), found.end());
    }
    return pairs;
}

QString introduction(const Contender& side) {
    return QString("%1 on %2, driver %3 (%4)").arg(side.device.name, side.host, side.device.driver, side.source);
}

void print_verdicts(Console& console, const std::vector<CaseVerdict>& verdicts, double limit) {
    qsizetype width = 4;
    for (const CaseVerdict& verdict : verdicts)
        width = std::max(width, case_name(verdict.row()).size());
    const auto line = [&](const QString& name, const QString& base, const QString& other, const QString& ratio) {
        return "  " + name.leftJustified(width) + base.rightJustified(24) + other.rightJustified(24) +
               ratio.rightJustified(9) + "  ";
    };
    console.print(console.paint(line("case", "base", "other", "ratio") + "verdict", Console::Colour::dim));
    double logarithms = 0;
    int shared = 0;
    std::array<QStringList, 2> unpaired; // of the base, and of the other
    for (const CaseVerdict& verdict : verdicts) {
        if (const Result& row = verdict.row(); verdict.verdict == Verdict::missing) {
            unpaired.at(verdict.base != nullptr ? 0 : 1)
                .append(row.point ? row.benchmark + ' ' + row.point->curve : case_name(row));
            continue;
        }
        QString words = json::name_of(verdict.verdict) + (verdict.reason.isEmpty() ? QString() : ": " + verdict.reason);
        if (verdict.regressed(limit))
            words = console.paint(words + " (regression)", Console::Colour::red);
        else if (verdict.verdict == Verdict::faster)
            words = console.paint(words, Console::Colour::green);
        console.print(line(case_name(verdict.row()), score_text(verdict.base), score_text(verdict.other),
                           verdict.ratio ? times(*verdict.ratio) : QString()) +
                      words);
        if (verdict.ratio && !verdict.row().point) {
            logarithms += std::log(*verdict.ratio);
            ++shared;
        }
    }
    for (const std::size_t side : {0, 1})
        if (unpaired.at(side).removeDuplicates(); !unpaired.at(side).isEmpty())
            console.print("  " + wrap(QString("missing from the %1: ").arg(side == 0 ? "other" : "base") +
                                          unpaired.at(side).join(", "),
                                      4));
    if (shared > 0)
        console.print(QString("  geometric mean of the %1 cases with a ratio, curves aside: %2")
                          .arg(shared)
                          .arg(times(std::exp(logarithms / shared))));
    if (std::ranges::none_of(verdicts,
                             [](const CaseVerdict& one) { return one.ratio || one.verdict == Verdict::fails; }))
        console.warn("no case could be compared");
    console.print();
}

QByteArray verdict_line(const Contender& base, const Contender& other, const CaseVerdict& verdict, double limit) {
    const auto score = [](const Result* row) {
        return row != nullptr && row->value ? exact_number(*row->value) : QString();
    };
    const auto ratio = [&](double value) { return verdict.ratio ? exact_number(value) : QString(); };
    const Result& row = verdict.row();
    return csv_line({base.source, base.host, base.device.name, other.source, other.host, other.device.name,
                     row.benchmark, row.label, to_text(row.params), row.unit, score(verdict.base), score(verdict.other),
                     ratio(verdict.ratio.value_or(0)), ratio(verdict.low), ratio(verdict.high),
                     json::name_of(verdict.verdict), verdict.regressed(limit) ? "true" : "false", verdict.reason});
}

} // namespace

Exit compare_command(Console& console, const CompareArguments& arguments) {
    std::deque<RunRecord> records;
    std::vector<Contenders> files;
    for (const QString& path : arguments.files) {
        files.push_back(contenders_of(records.emplace_back(read_results(path)), path));
        require_other_file(arguments.csv, path);
    }
    const Pairs pairs = pairs_to_compare(console, arguments, files);
    if (arguments.csv == "-")
        console.yield_standard_output();

    // A limit below the smallest effect could never be reached, so it lowers that too.
    const double limit = arguments.fail_on_regression.value_or(arguments.smallest_effect) / 100;
    const double effect = std::min(arguments.smallest_effect / 100, limit);
    QByteArray csv = csv_line({"base_file", "base_host", "base_device", "other_file", "other_host", "other_device",
                               "benchmark", "case", "params", "unit", "base_value", "other_value", "ratio", "ratio_low",
                               "ratio_high", "verdict", "regression", "reason"});
    int regressions = 0;
    for (const auto& [base, other] : pairs) {
        const std::vector<CaseVerdict> verdicts = judge(base, other, effect);
        console.print(console.paint("base   " + introduction(base), Console::Colour::bold));
        console.print(console.paint("other  " + introduction(other), Console::Colour::bold));
        print_verdicts(console, verdicts, limit);
        for (const CaseVerdict& verdict : verdicts) {
            csv += verdict_line(base, other, verdict, limit);
            regressions += verdict.regressed(limit) ? 1 : 0;
        }
    }
    console.print(regressions == 1 ? "1 regression" : QString("%1 regressions").arg(regressions));
    if (!arguments.csv.isEmpty())
        write_output(arguments.csv, csv);
    return regressions > 0 && arguments.fail_on_regression ? Exit::failed : Exit::ok;
}

} // namespace ridgeline
