#version 410
// Nearer edges are cut into more pieces.

layout(vertices = 4) out;

uniform vec3 eye;

float detail(int from, int to) {
    vec3 middle = 0.5 * (gl_in[from].gl_Position + gl_in[to].gl_Position).xyz;
    return clamp(64.0 / distance(eye, middle), 1.0, 32.0);
}

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    if (gl_InvocationID == 0) {
        gl_TessLevelOuter[0] = detail(0, 2);
        gl_TessLevelOuter[1] = detail(0, 1);
        gl_TessLevelOuter[2] = detail(1, 3);
        gl_TessLevelOuter[3] = detail(2, 3);
        gl_TessLevelInner[0] = max(detail(0, 1), detail(2, 3));
        gl_TessLevelInner[1] = max(detail(0, 2), detail(1, 3));
    }
}
