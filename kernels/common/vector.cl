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
