// VECTOR(float, 4) is float4 and VECTOR(float, 1) is float; both arguments may be macros.

#define JOIN_EXPANDED(left, right) left##right
#define JOIN(left, right) JOIN_EXPANDED(left, right)

#define VECTOR_OF_1(type) type
#define VECTOR_OF_2(type) JOIN(type, 2)
#define VECTOR_OF_4(type) JOIN(type, 4)
#define VECTOR_OF_8(type) JOIN(type, 8)
#define VECTOR_OF_16(type) JOIN(type, 16)
#define VECTOR_PICK(width) VECTOR_OF_##width
#define VECTOR(type, width) VECTOR_PICK(width)(type)

// The lanes' numbers, and the sum of a vector's lanes.
#define LANES_1 0U
#define LANES_2 (uint2)(0, 1)
#define LANES_4 (uint4)(0, 1, 2, 3)
#define LANES_8 (uint8)(0, 1, 2, 3, 4, 5, 6, 7)
#define LANES_16 (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define LANE_SUM_1(vector) (vector)
#define LANE_SUM_2(vector) ((vector).lo + (vector).hi)
#define LANE_SUM_4(vector) LANE_SUM_2((vector).lo + (vector).hi)
#define LANE_SUM_8(vector) LANE_SUM_4((vector).lo + (vector).hi)
#define LANE_SUM_16(vector) LANE_SUM_8((vector).lo + (vector).hi)
