#pragma once

namespace ridgeline::test {

/// Flags that make `flops` two small rows and `dfi` one, for tests of what lies around the plugins.
constexpr const char* small_flops = " --case fp32,fp64 --set flops.lanes=1 --set flops.steps=9 --set flops.width=2 ";
constexpr const char* small_dfi =
    " --case slices --set dfi.size=13 --set dfi.projections=7 --set dfi.batch=3 --set dfi.center=5.25 ";

} // namespace ridgeline::test
