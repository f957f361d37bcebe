#version 330
// Turns each point into a square that faces the
// camera.

layout(points) in;
layout(triangle_strip, max_vertices = 4) out;

uniform mat4 projection;

in Particle {
    vec4 color;
    float size;
} particle[];

out Sprite {
    vec4 color;
    vec2 uv;
} sprite;

void main() {
    for (int i = 0; i < 4; i++) {
        vec2 corner = vec2(i & 1, i >> 1);
        vec2 offset = (corner - 0.5) * particle[0].size;
        sprite.color = particle[0].color;
        sprite.uv = corner;
        gl_Position = projection * (gl_in[0].gl_Position + vec4(offset, 0, 0));
        EmitVertex();
    }
    EndPrimitive();
}
