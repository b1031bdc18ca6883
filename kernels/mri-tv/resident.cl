// Many steps in one launch, for squares of SIDE that are so small that a launch would take longer than its work. A
// step has two phases, the rows and the columns, and a phase has a task for every LINES lines. Both take the columns'
// plan.
//
// The work-groups draw tasks in order, and wait until all tasks of the phase before have ended. Those are in the hands
// of groups that are running, so no order of scheduling can make them wait for ever. OpenCL 1.2 has no fence between
// groups; without PTX, there must be only one.
//
// A phase hands its lines on transposed, as [strip of STRIP places][line][place], so it writes whole memory sectors.
// `mask`, `measured` and `target` are as in fused.cl.

#include "common/vendor.cl"

#define SIDE COLUMN_LENGTH
#define ITEMS COLUMN_ITEMS
#define HELD COLUMN_HELD

// With PTX, a line has LANES work-items, which are whole warps; those past ITEMS repeat the last one's work. It then
// has a barrier of its own, and leaves out the transforms that it does not need.
#if LANES > ITEMS
#define LINE_ITEM min((uint)get_local_id(0), ITEMS - 1U)
#endif
#if PTX && LANES == 32
#define LINE_BARRIER() TEAM_BARRIER()
#elif PTX
#define LINE_BARRIER() PART_BARRIER(get_local_id(1), LANES)
#endif

#include "common/line_fft.cl"
#include "mri-tv/step.cl"

LINE_FFT(line_fft, COLUMN)

// Such a group has no registers to keep the twiddles' powers in from one task to the next.
#define CROWDED (LANES * (LINES + 2) > 384)
#define PIXELS (SIDE * SIDE)
#define STRIP (LINES > 4 && SIDE % 4 == 0 ? 4 : LINES)
#define HANDED(line, place) (((place) / STRIP * SIDE + (line)) * STRIP + (place) % STRIP)

// The two counters lie in different lines of the cache.
typedef struct {
    uint drawn;
    uint gap[63];
    uint ended;
} Tasks;

// Lays each line's values out in its own row of `exchange`.
INLINE void show_lines(const float2* values, local float2* exchange) {
    LINE_BARRIER();
    UNROLLED(part, HELD) {
        exchange[LINE_ITEM + part * ITEMS] = values[part];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Shrinks along the rows whose conjugates are in `values`, and leaves gamma2 u - div t there. The first and the last
// line are the neighbours' rows, of which only u, and t of the first, are needed.
INLINE void shrink_lines(float2* values, const float4* bregman, global float4* next_bregman, float threshold,
                         float gamma2, local float2* exchange) {
    const uint line = get_local_id(1);
    float2 t_across[HELD] = {0};
    float2 t_down[HELD] = {0};
    show_lines(values, exchange);
    UNROLLED(part, HELD) {
        const uint x = LINE_ITEM + part * ITEMS;
        if (line > LINES)
            continue;
        const float2 here = conjugate(values[part]);
        const float4 s = shifted_gradient(here, conjugate(exchange[(x + 1) % SIDE]),
                                          conjugate(exchange[SPREAD(SIDE) + x]), bregman[part]);
        const float4 t = reflected(s, threshold);
        if (line > 0)
            next_bregman[x] = s * shrunk_share(s, threshold);
        t_across[part] = t.lo;
        t_down[part] = t.hi;
        values[part] = gamma2 * here - t.lo - t.hi;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    show_lines(t_across, exchange);
    UNROLLED(part, HELD) {
        values[part] += exchange[(LINE_ITEM + part * ITEMS + SIDE - 1) % SIDE];
    }
    show_lines(t_down, exchange);
    local const float2* above = line > 0 ? exchange - SPREAD(SIDE) : exchange;
    UNROLLED(part, HELD) {
        values[part] += above[LINE_ITEM + part * ITEMS];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void clear_tasks(global Tasks* tasks) {
    tasks->drawn = 0;
    tasks->ended = 0;
}

// Takes the steps from `first` up to `end`, and gives the image. An even step reads
// `even_bregman` and writes the other. Work-items with the same second index hold one line.
kernel __attribute__((reqd_work_group_size(LANES, LINES + 2, 1))) void
iterate(global Tasks* tasks, global float2* solved, global float2* source, global float4* even_bregman,
        global float4* odd_bregman, global float2* target, global float2* image, global const uchar* restrict mask,
        global const float* restrict laplacian, global const float2* restrict roots,
        global const float2* restrict measured, uint coils, uint first, uint end, uint inner, float weight,
        float threshold, float gamma2, float unitary) {
    local float2 exchanges[(LINES + 2) * SPREAD(SIDE)];
    local uint next_task;
    const uint item = LINE_ITEM;
    const uint line = get_local_id(1);
    const bool leads = get_local_id(0) == 0 && line == 0;
    const bool owned = line > 0 && line <= LINES;
    local float2* exchange = exchanges + line * SPREAD(SIDE);
    Twiddles twiddles;
    if (!CROWDED)
        line_fft_twiddles(&twiddles, roots);
    const uint tasks_a_phase = coils * (SIDE / LINES);
    const uint last_phase = 2 * (end - first);
    float damping[HELD];
    UNROLLED(part, HELD) {
        damping[part] = laplacian[item + part * ITEMS] + gamma2;
    }

    uint drawn = leads ? atomic_inc(&tasks->drawn) : 0;
    if (leads)
        next_task = drawn;
    barrier(CLK_LOCAL_MEM_FENCE);
    while (true) {
        const uint task = next_task;
        const uint phase = task / tasks_a_phase;
        if (phase > last_phase) {
            /* count the launch here */ // at the start, it costs an H100 7%
            return;
        }
        const uint step = first + phase / 2;
        const uint strip = task - phase * tasks_a_phase;
        const uint plane = strip / (SIDE / LINES) * PIXELS;
        const uint place = (strip * LINES + line + SIDE - 1) % SIDE;
        const uint start = plane + place * SIDE;
        const bool ends_round = (step + 1) % inner == 0;
        const uint sampled = held_bits(mask, start / HELD + item, HELD);
        const float across = laplacian[place];
        if (CROWDED) // the offset is 0, but keeps the compiler from moving this out of the loop
            line_fft_twiddles(&twiddles, roots + task / 0x80000000U);
        if (leads) {
            await_count(&tasks->ended, phase * tasks_a_phase);
            drawn = atomic_inc(&tasks->drawn);
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

        float2 values[HELD] = {0};
        if (phase % 2 == 0) {
            global const float4* old_bregman = (step % 2 == 0 ? even_bregman : odd_bregman) + start;
            float4 bregman[HELD];
            UNROLLED(part, HELD) {
                values[part] = step > 0 ? solved[plane + HANDED(item + part * ITEMS, place)] : (float2)0;
            }
            UNROLLED(part, HELD) {
                bregman[part] = line <= LINES ? old_bregman[item + part * ITEMS] : (float4)0;
            }
            line_fft_with(values, &twiddles, exchange);
            if (phase == last_phase) {
#pragma unroll
                for (uint part = 0; owned && part < HELD; ++part)
                    image[start + item + part * ITEMS] = conjugate(values[part]);
            } else {
                shrink_lines(values, bregman, (step % 2 == 0 ? odd_bregman : even_bregman) + start, threshold, gamma2,
                             exchange);
            }
        } else if (owned || !PTX) {
            float2 wanted[HELD];
            UNROLLED(part, HELD) {
                values[part] = owned ? source[plane + HANDED(item + part * ITEMS, place)] : (float2)0;
                wanted[part] = owned && sampled >> part & 1 ? target[start + item + part * ITEMS] : (float2)0;
            }
            line_fft_with(values, &twiddles, exchange);
            UNROLLED(part, HELD) {
                values[part] = solve_frequency(unitary * values[part], sampled >> part & 1, wanted[part],
                                               across + damping[part], weight);
            }
            if (owned && ends_round) {
                UNROLLED(part, HELD) {
                    const uint index = start + item + part * ITEMS;
                    if (sampled >> part & 1)
                        target[index] = wanted[part] + (measured[index] - values[part]);
                }
            }
            UNROLLED(part, HELD) {
                values[part] = unitary * conjugate(values[part]);
            }
        }
        if (owned || !PTX)
            line_fft_with(values, &twiddles, exchange);
        if (owned && phase < last_phase) {
            global float2* handed = (phase % 2 == 0 ? source : solved) + plane;
            UNROLLED(part, HELD) {
                handed[HANDED(place, item + part * ITEMS)] = values[part];
            }
        }
        if (leads)
            next_task = drawn;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (leads)
            add_to_count(&tasks->ended);
    }
}
