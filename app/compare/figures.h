#pragma once

// The charts of results. Each is empty when there is nothing to draw.

#include "app/compare/figure.h"
#include "app/compare/standings.h"

namespace ridgeline {

/// Each benchmark's speed relative to the baseline, with what limits it. It takes a few devices, and two at least.
Figure overview_figure(const Standings& standings);

/// Every case's speed relative to the baseline: bars with intervals for a few devices, and a dot each for many.
Figure ratio_figure(const Standings& standings);

/// The stages of one case, end to end, for each device in the spotlight.
Figure stage_figure(const Standings& standings, const Standings::Case& shown, bool with_set_up);

/// A point of each curve that any of them has.
std::vector<const Result*> curves_of(const Contenders& contenders);

/// The curve that `point` lies on, for each that has it. The caches of the point's own device are named.
Figure curve_figure(const Contenders& contenders, const Result& point);

/// Each one's samples of that case, in the order taken.
Figure sample_figure(const Contenders& contenders, const Result& shown);

/// Each one's measured fp32 roof, and under it every row that has arithmetic, traffic and a bound.
Figure roofline_figure(const Contenders& contenders);

/// That row's work over time: a line for each device, marked where its driver changed.
Figure trend_figure(const Contenders& runs, const Result& shown);

/// Those that a chart of lines has room for.
Contenders in_spotlight(const Standings& standings);

} // namespace ridgeline
