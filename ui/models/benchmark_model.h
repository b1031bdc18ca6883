#pragma once

#include "app/runner/catalog.h"

#include <QStandardItemModel>

namespace ridgeline {

/// The catalog's benchmarks in its order, all ticked at first.
class BenchmarkModel : public QStandardItemModel {
public:
    BenchmarkModel(const Catalog& catalog, QObject* parent);

    bool ticked(int row) const { return item(row)->checkState() == Qt::Checked; }
    void set_ticked(int row, bool ticked) { item(row)->setCheckState(ticked ? Qt::Checked : Qt::Unchecked); }
};

} // namespace ridgeline
