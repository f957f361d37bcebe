#version 450
layout(vertices = 3) out;
in Corner { vec2 at; float id; } corners[];
out vec2 controlAt[];
patch out float idSum;

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    controlAt[gl_InvocationID] = corners[gl_InvocationID].at;
    barrier();
    if (gl_InvocationID == 0) {
        idSum = corners[0].id + corners[1].id + corners[2].id + gl_PatchVerticesIn + controlAt[1].x;
        gl_TessLevelInner[0] = 2.0;
        for (int edge = 0; edge < 3; edge++) gl_TessLevelOuter[edge] = 2.0;
    }
}
