#version 450
in vec4 position;
out Corner { vec2 at; float id; } corner;

void main() {
    corner.at = position.xy;
    corner.id = gl_VertexID;
    gl_Position = position;
}
