#pragma once

#include "ui/models/result_model.h"
#include "ui/widgets/chart.h"

namespace ridgeline {

/// Each device's measured fp32 roof, and under it every row that has arithmetic, traffic and a bound.
class RooflineChart : public Chart {
public:
    RooflineChart();

    void show_run(const ResultModel& model);
};

} // namespace ridgeline
