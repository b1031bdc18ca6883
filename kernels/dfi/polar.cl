// The spokes are float4 [pair / WOVEN][spoke][MARGIN + k][pair % WOVEN]: the samples at +k and -k of two slices. WOVEN
// is a multiple of SPLIT, so that the work-items of a cell read neighbouring memory. `sample` counts through all
// spokes, up to `samples`.

#define POLAR(pair, sample, samples) (((size_t)((pair) / WOVEN) * (samples) + (sample)) * WOVEN + (pair) % WOVEN)
