#pragma once

#include "app/compare/standings.h"

class QStandardItemModel;

namespace ridgeline {

/// A row for each device, the fastest first, with its mean and what went wrong on it.
void fill_ranking(QStandardItemModel& model, const Standings& standings);

/// A row for each case on each device in the spotlight, with its verdict.
void fill_verdicts(QStandardItemModel& model, const Standings& standings);

/// A column for each device in the spotlight; rows in which they differ are marked.
void fill_properties(QStandardItemModel& model, const Standings& standings);

} // namespace ridgeline
