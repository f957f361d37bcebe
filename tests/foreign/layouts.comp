#version 450
#extension GL_EXT_scalar_block_layout : require
// Blocks that WGSL would lay out otherwise keep every number where it is.
// set one = 1
// set weights[2] = 5
// set turn = 1 2 3 4
// set rows = 1 2 3 4 5 6
// set lights[1].power = 7
// set lights[1].on = 1
// set far = 8 9
// set tight[1] = 10 11 12
// set odd = 13 14 15
// set steps[1] = 16
// set steps[4] = 17
// expect Results.read = 5 3 7 9
// expect Results.column = 4 5 6
// expect Results.scalar = 11 15 16 17
// expect Results.copies[0].power = 7
// expect Results.copies[0].on = 1
// expect Results.stored = 1 20 3 4 5 6
// expect Results.count = 7
// expect Results.tail[6] = 2 3
// expect Counters.pair = 3 4
layout(local_size_x = 1) in;
struct Light { float power; bool on; };
layout(std140, binding = 0) uniform Standard {
    int one;
    float weights[3];
    mat2 turn;
    layout(row_major) mat2x3 rows;
    Light lights[2];
    layout(offset = 256) vec2 far;
};
layout(scalar, binding = 1) uniform Scalar { vec3 tight[2]; vec3 odd; };
layout(push_constant) uniform Pushed { float steps[5]; };
layout(std140, binding = 2) buffer Results {
    vec4 read;
    vec3 column;
    vec4 scalar;
    Light copies[2];
    layout(row_major) mat2x3 stored;
    int count;
    ivec2 tail[];
};
layout(std430, binding = 3) buffer Counters { ivec2 pair; };

void main() {
    read = vec4(weights[one + 1], turn[one].x, lights[one].power, far.y);
    column = rows[one];
    scalar = vec4(tight[one].y, odd.z, steps[one], steps[4]);
    copies = Light[2](lights[1], lights[0]);
    stored = rows;
    stored[0][one] = 20.0;
    count = tail.length();
    tail[5 + one] = ivec2(2, 3);
    pair = ivec2(1, 4);
    atomicAdd(pair.x, 2);
    atomicCompSwap(pair[one], 5, 6);
}
