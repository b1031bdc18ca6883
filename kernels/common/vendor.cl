// Instructions of one vendor, each beside its portable twin. Those of matrix units are in the other vendor_ files.
//   PTX  1 for NVIDIA's inline assembly; 0 for plain OpenCL C

#if PTX

// 1 / sqrt(square), for a square that is not denormal. native_rsqrt spends three more instructions on those.
static inline float reciprocal_root(float square) {
    float root;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(square));
    return root;
}

// a * x + b, for both halves of each word.
static inline uint multiply_add_halves(uint a, uint x, uint b) {
    uint sum;
    asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(sum) : "r"(a), "r"(x), "r"(b));
    return sum;
}

// Adds the four products of the bytes of two words.
static inline uint add_byte_products(uint left, uint right, uint sum) {
    asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(left), "r"(right));
    return sum;
}

#define SEND_FOR(address) asm volatile("prefetch.global.L2 [%0];" : : "l"(address))

// A team is 32 neighbouring work-items, which are a warp. A part is `items` of them, in whole teams, and the parts of a
// group are numbered from 0.
#define TEAM_BARRIER() asm volatile("bar.warp.sync 0xffffffff;" ::: "memory")
#define PART_BARRIER(part, items) asm volatile("bar.sync %0, %1;" : : "r"((uint)(part) + 1), "n"(items) : "memory")

// What one work-group wrote before it added to the counter, another can read once it has awaited that count.
static inline void add_to_count(global uint* counter) {
    asm volatile("red.release.gpu.global.add.u32 [%0], 1;" : : "l"(counter) : "memory");
}

static inline void await_count(global uint* counter, uint count) {
    for (uint seen = 0; seen < count;)
        asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(counter) : "memory");
}

// The last two have no twins of their own. Without them, group_scan.cl and radix_sort.cl go through local memory.

// The value of the team's work-item that is `distance` places before this one.
static inline uint from_earlier(uint value, uint distance) {
    uint earlier;
    asm volatile("shfl.sync.up.b32 %0, %1, %2, 0, 0xffffffff;" : "=r"(earlier) : "r"(value), "r"(distance));
    return earlier;
}

// Of `peers`, which has a bit for each work-item of the team, keeps those whose two flags are 0 exactly where this
// one's are. A vote is inverted by a multiply-add, whose unit is idle in a sort; `minus_one` must be no constant, or
// the compiler turns that back into logic.
static inline uint those_alike(uint peers, uint first_flag, uint second_flag, uint minus_one) {
    asm volatile("{ .reg .pred p, q; .reg .b32 a, b;"
                 "setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 a, p, 0xffffffff; @!p mad.lo.u32 a, a, %3, %3;"
                 "setp.ne.u32 q, %2, 0; vote.sync.ballot.b32 b, q, 0xffffffff; @!q mad.lo.u32 b, b, %3, %3;"
                 "lop3.b32 %0, %0, a, b, 0x80; }"
                 : "+r"(peers)
                 : "r"(first_flag), "r"(second_flag), "r"(minus_one));
    return peers;
}

#else

#define reciprocal_root(square) native_rsqrt(square)
#define SEND_FOR(address)

static inline uint multiply_add_halves(uint a, uint x, uint b) {
    uint sum;
    vstore_half2(vload_half2(0, (half*)&a) * vload_half2(0, (half*)&x) + vload_half2(0, (half*)&b), 0, (half*)&sum);
    return sum;
}

// These take vectors of words too.
#define BYTE_PRODUCT(left, right, shift) (((left) >> (shift)&255) * ((right) >> (shift)&255))
#define add_byte_products(left, right, sum)                                                                            \
    ((sum) + BYTE_PRODUCT(left, right, 0) + BYTE_PRODUCT(left, right, 8) + BYTE_PRODUCT(left, right, 16) +             \
     BYTE_PRODUCT(left, right, 24))

// The whole group must reach these.
#define TEAM_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define PART_BARRIER(part, items) barrier(CLK_LOCAL_MEM_FENCE)

// OpenCL 1.2 has no fence between work-groups, so there must be only one, which has nothing to wait for.
#define add_to_count(counter)
#define await_count(counter, count)

#endif
