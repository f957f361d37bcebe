#version 450
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
in vec3 evaluated[];
out vec4 emitted;

void main() {
    for (int i = 0; i < gl_in.length(); i++) {
        emitted = vec4(evaluated[i], evaluated.length());
        gl_Position = gl_in[i].gl_Position;
        EmitVertex();
    }
    EndPrimitive();
}
