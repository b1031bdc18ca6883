#include "ui/models/benchmark_model.h"

#include "ui/theme.h"

namespace ridgeline {

BenchmarkModel::BenchmarkModel(const Catalog& catalog, QObject* parent) : QStandardItemModel(parent) {
    for (const Plugin& plugin : catalog.plugins()) {
        auto* name = new QStandardItem(plugin.manifest.name);
        auto* title = new QStandardItem(plugin.manifest.title);
        for (QStandardItem* cell : {name, title}) {
            cell->setEditable(false);
            cell->setToolTip(plain_tooltip(plugin.manifest.summary));
        }
        name->setCheckable(true);
        name->setCheckState(Qt::Checked);
        title->setForeground(quiet_colour);
        appendRow({name, title});
    }
}

} // namespace ridgeline
